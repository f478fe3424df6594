//! The flags of every command that can fix its findings.

use crate::fix::Mode;
use crate::lint::Safety;

#[derive(clap::Args)]
#[command(next_help_heading = "Fixing", group = clap::ArgGroup::new("fixing").multiple(true))]
pub struct Fixing {
    /// Apply the safe fixes to the work tree
    #[arg(long, group = "fixing")]
    fix: bool,

    /// Also apply fixes that change what a committed test or kernel does
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,

    /// Print the fixes as a patch, and write nothing
    #[arg(long, group = "fixing")]
    diff: bool,
}

impl Fixing {
    pub fn mode(&self) -> Option<Mode> {
        let up_to = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        (self.fix || self.diff).then_some(Mode { up_to, is_preview: self.diff })
    }
}
