use super::Check;
use crate::document::{Node, flow_text};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Arity, Config, Logic};
use crate::wording::count;

static RULE: Rule = Rule {
    name: "size-arity",
    level: Level::Error,
    summary: "A size has the wrong number of values",
    finds: "A logic row or an `Exact` size whose length is not the problem type's number of indices, with or \
            without a GEMM's four leading dimensions, and a `Range` that is longer than that.",
    cost: "Tensile stops on a config, or drops a range's extra dimensions. In a logic file the values are taken \
           for other dimensions.",
    remedy: "Give one value for each index. A batched GEMM has M, N, batch and K.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { rule: &RULE, logic, config };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    let Some(indices) = logic.total_indices() else { return };
    // A `Range` library gives a low and a high value for each index.
    let is_range = logic.library_type().0 == "Range";
    let rows = logic.rows().filter(|row| !is_range || row.size.len() != indices.saturating_mul(2));
    findings.extend(rows.filter_map(|row| in_exact(row.size, Arity { indices, is_gemm: true })));
}

fn config(config: Config<'_>, findings: &mut Findings) {
    findings.extend(config.sizes("Exact").filter_map(|(exact, arity)| in_exact(exact, arity?)));
    findings.extend(config.sizes("Range").filter_map(|(range, arity)| in_range(range, arity?)));
}

#[inline]
pub fn in_exact(exact: Node<'_>, arity: Arity) -> Option<Finding> {
    let size = exact.get("sizes").unwrap_or(exact);
    (!size.is_list() || size.len() != arity.indices && size.len() != arity.longest()).then(|| wrong(size, arity))
}

pub fn in_range(range: Node<'_>, arity: Arity) -> Option<Finding> {
    (range.is_list() && range.len() > arity.longest()).then(|| wrong(range, arity))
}

fn wrong(size: Node<'_>, arity: Arity) -> Finding {
    let has = if size.is_list() { format!("has {}", count(size.len(), "value")) } else { "is not a list".to_owned() };
    let message = format!(
        "the size {} {has}, but the problem has {} indices, so Tensile cannot tell which is which",
        size.describe(),
        arity.indices
    );
    let longer =
        if arity.is_gemm { format!(", or {} with LDD, LDC, LDA and LDB", arity.longest()) } else { String::new() };
    RULE.finding(size.location(), flow_text(size), message)
        .label(has)
        .help(format!("give {} values{longer}", arity.indices))
}
