use super::Check;
use crate::document::{Node, flow_text};
use crate::lint::rules::limit;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Config, MAX_SIZES, SizeRange};

static RULE: Rule = Rule {
    name: "bad-range",
    level: Level::Error,
    summary: "A `Range` cannot be expanded",
    finds: "A dimension of a `Range` that is not one to four integers, starts above its end, never advances, or \
            copies an index that is not an earlier one.",
    cost: "Tensile crashes, never ends, or runs other sizes than were meant.",
    remedy: "Write `[size]`, `[first, last]`, `[first, step, last]`, `[first, step, growth, last]`, or the number \
             of an earlier index.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

fn config(config: Config<'_>, findings: &mut Findings) {
    findings.extend(config.sizes("Range").filter_map(|(range, _)| checked(range).err().map(|fault| *fault)));
}

/// The range, if it can be expanded within the limit.
pub fn checked(node: Node<'_>) -> Result<SizeRange, Box<Finding>> {
    let range = SizeRange::of(node).map_err(|(dimension, fault)| {
        let message = format!("{} in this `Range` {fault}, so Tensile cannot list its sizes", dimension.describe());
        RULE.finding(dimension.location(), flow_text(node), message).label(fault).help(
            "write `[size]`, `[first, last]`, `[first, step, last]`, `[first, step, growth, last]`, or the number of an \
             earlier index",
        )
    })?;
    if range.count() > MAX_SIZES {
        return Err(limit::too_many_sizes(node.location(), flow_text(node), MAX_SIZES).into());
    }
    Ok(range)
}
