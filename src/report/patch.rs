//! What fixes would do, as a unified diff that `git apply` accepts.

use std::time::Duration;

use similar::TextDiff;

use super::escape;
use crate::lint::Rewrite;

/// After this long, the diff of one file settles for more changed lines than it needs.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn render(rewrite: &Rewrite, path: &str) -> String {
    let name = |side: &str, content: &Option<Vec<u8>>| match content {
        Some(_) if path.contains(['"', '\\']) || escape::text(path) != path => quoted(&format!("{side}/{path}")),
        // A tab ends a name that has spaces.
        Some(_) => format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" }),
        None => "/dev/null".to_owned(),
    };
    let [before, after] = [&rewrite.before, &rewrite.after]
        .map(|content| String::from_utf8_lossy(content.as_deref().unwrap_or_default()));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&*before, &*after);
    diff.unified_diff().header(&name("a", &rewrite.before), &name("b", &rewrite.after)).to_string()
}

/// Git's quoting of unusual file names.
fn quoted(name: &str) -> String {
    let byte = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", name.bytes().map(byte).collect::<String>())
}
