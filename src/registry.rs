//! All families and rules.

use crate::lint::{Family, Rule, rules};
use crate::{bundle, tensile, translation};

pub static FAMILIES: &[&Family] = &[&bundle::FAMILY, &translation::FAMILY, &tensile::FAMILY];

/// The rules under the title of their family, shared ones first.
pub fn sections() -> Vec<(&'static str, Vec<&'static Rule>)> {
    let families = FAMILIES.iter().map(|family| (family.title, (family.rules)()));
    std::iter::once(("All files", rules::ALL.to_vec())).chain(families).collect()
}

pub fn rules() -> Vec<&'static Rule> {
    sections().into_iter().flat_map(|(_, rules)| rules).collect()
}
