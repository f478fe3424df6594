//! Changes to bundles, for fixes and for `import`. Each is checked by expanding its result.

mod cases;
pub mod drop_copies;
mod extension;
mod fit;
mod incoming;
mod naming;
pub mod renumber;
mod widen;

pub use extension::Extension;
pub use fit::fit;
pub use incoming::Incoming;
pub use naming::{operation_name, topology_name};

use super::layout::Layout;
use super::model::Identity;
use super::summary::{Reading, Summary};
use crate::lint::{FileChange, Refusal};
use crate::wording::quote;

/// Expands the bundle as `changes` leave it, and insists on exactly the `expected` tests.
fn confirm<'a>(
    layout: &Layout,
    changes: &[FileChange],
    expected: impl IntoIterator<Item = (&'a str, Option<Identity>)>,
) -> Result<(), Refusal> {
    let result = Summary::of(&layout.after(changes), Reading::default());
    let mut found = result.tests.iter().map(|test| (test.id.as_str(), test.identity));
    for (id, identity) in expected {
        if found.next() != Some((id, identity)) {
            return Err(format!("{} would not come out as the same test", quote(id)));
        }
    }
    found.next().map_or(Ok(()), |(id, _)| Err(format!("{} would appear as a test", quote(id))))
}

impl Summary {
    fn identities(&self) -> impl Iterator<Item = (&str, Option<Identity>)> {
        self.tests.iter().map(|test| (test.id.as_str(), test.identity))
    }
}
