//! The rules in words: for `explain`, and as the manual's page.

use crate::lint::Rule;

const WIDTH: usize = 96;

type Section = (&'static str, Vec<&'static Rule>);

fn paragraphs(rule: &Rule) -> impl Iterator<Item = (&'static str, &'static str)> {
    let always = [("What it finds", rule.finds), ("What it costs", rule.cost), ("What to do", rule.remedy)];
    always.into_iter().chain(rule.fix.map(|fix| ("The fix", fix)))
}

fn wrap(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(indent)
        .subsequent_indent(indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options)
}

pub fn explanation(rule: &Rule) -> String {
    let paragraphs: Vec<String> =
        paragraphs(rule).map(|(title, text)| format!("{title}\n{}\n", wrap(text, "  "))).collect();
    format!("{} ({})\n{}.\n\n{}", rule.name, rule.level.name(), rule.summary, paragraphs.join("\n"))
}

pub fn table(sections: &[Section]) -> String {
    let width = sections.iter().flat_map(|(_, rules)| rules).map(|rule| rule.name.len()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (title, rules) in sections {
        lines.push((*title).to_owned());
        lines.extend(
            rules.iter().map(|rule| format!("  {:width$}  {:7}  {}", rule.name, rule.level.name(), rule.summary)),
        );
        lines.push(String::new());
    }
    lines.join("\n") + "\nRun `sweeplint explain RULE` for more on one rule.\n"
}

pub fn markdown(sections: &[Section]) -> String {
    let mut blocks = vec![
        "# Rules".to_owned(),
        "<!-- Generated: UPDATE_DOCS=1 cargo test docs -->".to_owned(),
        "`sweeplint explain RULE` prints the same text. [Configuration](configuration.md) changes a rule's level."
            .to_owned(),
    ];
    for (title, rules) in sections {
        let row = |rule: &&Rule| format!("| [`{0}`](#{0}) | {1} | {2} |", rule.name, rule.level.name(), rule.summary);
        let rows: Vec<String> = rules.iter().map(row).collect();
        blocks.push(format!("## {title}"));
        blocks.push(format!("| Rule | Level | Summary |\n|---|---|---|\n{}", rows.join("\n")));
        for rule in rules {
            blocks.push(format!("### {}", rule.name));
            blocks.extend(paragraphs(rule).map(|(title, text)| wrap(&format!("**{title}.** {text}"), "")));
        }
    }
    blocks.join("\n\n") + "\n"
}
