//! The globals, the problem type and the sizes of several configs.

use crate::document::{Document, Location, Node};
use crate::lint::Finding;
use crate::tensile::convert::{Conversion, needs, refusal};
use crate::wording::{count, quote};

pub struct Parts<'a> {
    pub globals: Option<Node<'a>>,
    pub problem_type: Node<'a>,
    pub size_lists: Vec<Node<'a>>,
}

impl<'a> Parts<'a> {
    pub fn merge(documents: &'a [Document], merges_sizes: bool, warnings: &mut Vec<String>) -> Conversion<Self> {
        let (mut globals, mut problem_type, mut size_lists) = (None, None, Vec::<Node<'a>>::new());
        for document in documents {
            let root = document.root();
            let problem = root.list("BenchmarkProblems").next();
            let own_type = problem.and_then(|problem| problem.items().next()).or_else(|| root.get("ProblemType"));
            let own_globals = root.given("GlobalParameters").filter(|globals| !globals.is_map() || globals.len() > 0);
            let own_sizes = size_list(root, problem);
            warnings.extend(left_out(root, problem));
            if own_globals.or(own_type).or(own_sizes).is_none() {
                warnings.push(format!("{} has no globals, problem type or sizes", document.file().name()));
            }
            agree(&mut globals, own_globals, "`GlobalParameters`")?;
            agree(&mut problem_type, own_type.filter(|node| !node.is_null()), "problem types")?;
            match (own_sizes.filter(|list| !size_lists.iter().any(|known| known.is_like(*list))), size_lists.first()) {
                (Some(list), _) if !list.is_list() => return Err(needs("a list of sizes", list)),
                (Some(list), Some(first)) if !merges_sizes => {
                    return Err(conflict(*first, list, "lists of sizes")
                        .help("add --merge-sizes to keep all of them")
                        .into());
                }
                (list, _) => size_lists.extend(list),
            }
        }
        let lacks = |what: &str, help: &str| {
            let files = documents.iter().map(|document| Location::of_file(document.file()));
            let missing = |at| refusal(at, format!("no config gives {what}, which the client needs")).help(help).into();
            files.map(missing).next().unwrap_or_else(|| crate::failure::Failure::new("no config was named").into())
        };
        let problem_type = problem_type
            .ok_or_else(|| lacks("a problem type", "add a config with `BenchmarkProblems` or `ProblemType`"))?;
        if size_lists.is_empty() {
            return Err(lacks(
                "any sizes",
                "add a config with `ProblemSizes`, or a file that lists `Exact` or `Range` sizes",
            ));
        }
        Ok(Self { globals, problem_type, size_lists })
    }
}

fn size_list<'a>(root: Node<'a>, problem: Option<Node<'a>>) -> Option<Node<'a>> {
    let in_group = || problem?.items().nth(1)?.list("BenchmarkFinalParameters").next()?.given("ProblemSizes");
    let is_size = |entry: Node<'_>| entry.get("Exact").or(entry.get("Range")).is_some();
    in_group().or((root.is_list() && root.items().all(is_size)).then_some(root))
}

fn left_out(root: Node<'_>, problem: Option<Node<'_>>) -> Option<String> {
    let (problems, groups) = (root.list("BenchmarkProblems").skip(1).count(), problem?.items().skip(2).count());
    let others = [(problems, "other problem"), (groups, "other group")].into_iter().filter(|(number, _)| *number > 0);
    let others: Vec<String> = others.map(|(number, noun)| count(number, noun)).collect();
    let name = root.document().file().name();
    (!others.is_empty()).then(|| {
        format!("only the first group of the first problem in {name} is used; left out: {}", others.join(" and "))
    })
}

fn agree<'a>(known: &mut Option<Node<'a>>, given: Option<Node<'a>>, what: &str) -> Conversion<()> {
    match (*known, given) {
        (_, Some(given)) if !given.is_map() => return Err(needs("a mapping", given)),
        (Some(known), Some(given)) if !known.is_like(given) => {
            return Err(conflict(known, given, what).help("make them equal, or give them in one config only").into());
        }
        _ => *known = given.or(*known),
    }
    Ok(())
}

/// Points at the first difference in each of two values.
fn conflict(first: Node<'_>, second: Node<'_>, what: &str) -> Finding {
    let in_mapping = || {
        let name = second
            .members()
            .chain(first.members())
            .map(|member| member.name)
            .find(|name| !first.get(name).zip(second.get(name)).is_some_and(|(this, that)| this.is_like(that)))?;
        Some([first, second].map(|side| match side.get(name) {
            Some(value) => (value, format!("{} is {} here", quote(name), value.describe())),
            None => (side, format!("{} is not set here", quote(name))),
        }))
    };
    let in_list = || {
        let shared = first.items().zip(second.items()).take_while(|(this, that)| this.is_like(*that)).count();
        [first, second]
            .map(|side| (side.items().nth(shared).unwrap_or(side), format!("a list of {}", count(side.len(), "size"))))
    };
    let [(first, first_label), (second, second_label)] = in_mapping().unwrap_or_else(in_list);
    refusal(second.location(), format!("two configs give different {what}, and the client takes only one"))
        .label(second_label)
        .related(first.location(), first_label)
}
