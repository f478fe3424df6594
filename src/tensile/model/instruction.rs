//! A matrix instruction in its nine-value form, and the fields that it expands to.

use super::Solution;

/// `[M, N, K, B, blocks in M, wave tile 0 and 1, wave group 0 and 1]`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Instruction(pub [i64; 9]);

impl Instruction {
    pub fn is_enabled(solution: &Solution<'_>) -> bool {
        solution.get("EnableMatrixInstruction").is_some_and(crate::document::Node::is_truthy)
    }

    /// The instruction that a solution's fields spell, or else the field that is unfit.
    pub fn of(solution: &Solution<'_>) -> Result<Self, &'static str> {
        fn exactly<const N: usize>(solution: &Solution<'_>, name: &'static str) -> Result<[i64; N], &'static str> {
            solution.wholes(name).filter(|_| solution.get(name).is_some_and(|list| list.len() == N)).ok_or(name)
        }
        let block: [i64; 6] = exactly(solution, "MIBlock")?;
        let (tile, group): ([i64; 2], [i64; 2]) = (exactly(solution, "MIWaveTile")?, exactly(solution, "MIWaveGroup")?);
        Ok(Self([block[0], block[1], block[2], block[3], block[4], tile[0], tile[1], group[0], group[1]]))
    }

    /// `MIBlock`, as Tensile derives it.
    pub fn block(self) -> [i64; 6] {
        let [rows, columns, depth, blocks, blocks_in_m, _, _, waves_in_m, _] = self.0;
        let blocks_in_m = blocks_in_m.saturating_mul(waves_in_m).min(blocks);
        [rows, columns, depth, blocks, blocks_in_m, blocks.checked_div(blocks_in_m).unwrap_or_default()]
    }

    pub fn wave_tile(self) -> [i64; 2] {
        [self.0[5], self.0[6]]
    }

    pub fn wave_group(self) -> [i64; 2] {
        [self.0[7], self.0[8]]
    }
}

impl std::fmt::Display for Instruction {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?}", self.0)
    }
}
