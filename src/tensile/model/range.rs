//! A `Range` of problem sizes.

use super::integers;
use crate::document::Node;

pub const MAX_SIZES: u64 = 10_000_000;

pub struct SizeRange {
    pub dimensions: Vec<Dimension>,
}

#[derive(Clone, Copy)]
pub enum Dimension {
    /// Always the size of this earlier index.
    Copy(usize),
    Steps(Steps),
}

#[derive(Clone, Copy)]
pub struct Steps {
    first: i64,
    step: i64,
    growth: i64,
    /// One more than [`MAX_SIZES`] at most.
    count: u64,
}

/// A dimension that cannot be expanded, and why, as the end of a sentence.
pub type Fault<'a> = (Node<'a>, &'static str);

impl SizeRange {
    pub fn of(range: Node<'_>) -> Result<Self, Fault<'_>> {
        if !range.is_list() || range.len() == 0 {
            return Err((range, "is not a list of dimensions"));
        }
        let dimension = |(index, node)| Dimension::of(index, node).map_err(|why| (node, why));
        Ok(Self { dimensions: range.items().enumerate().map(dimension).collect::<Result<_, _>>()? })
    }

    pub fn count(&self) -> u64 {
        self.dimensions.iter().fold(1, |count, dimension| match dimension {
            Dimension::Copy(_) => count,
            Dimension::Steps(steps) => count.saturating_mul(steps.count),
        })
    }

    /// The cross product, with the first dimension changing fastest.
    pub fn sizes(self) -> impl Iterator<Item = Vec<i64>> {
        (0..self.count()).map(move |mut number| {
            let mut size: Vec<i64> = Vec::with_capacity(self.dimensions.len());
            for dimension in &self.dimensions {
                size.push(match *dimension {
                    Dimension::Copy(index) => size[index],
                    Dimension::Steps(steps) => {
                        let value = steps.value(number % steps.count);
                        number /= steps.count;
                        i64::try_from(value).unwrap_or(i64::MAX)
                    }
                });
            }
            size
        })
    }
}

impl Dimension {
    pub const ZERO: Self = Self::Steps(Steps { first: 0, step: 1, growth: 0, count: 1 });

    fn of(index: usize, node: Node<'_>) -> Result<Self, &'static str> {
        if let Some(copied) = node.as_int() {
            let earlier = usize::try_from(copied).ok().filter(|copied| *copied < index);
            return earlier.map(Self::Copy).ok_or("copies an index that is not an earlier one");
        }
        let (first, step, growth, last) = match integers(node).as_deref() {
            Some(&[only]) => (only, 1, 0, only),
            Some(&[first, last]) => (first, first, 0, last),
            Some(&[first, step, last]) => (first, step, 0, last),
            Some(&[first, step, growth, last]) => (first, step, growth, last),
            _ => return Err("is not one to four integers"),
        };
        if first > last {
            return Err("starts above its end");
        }
        let steps = Steps { first, step, growth, count: 0 };
        // The values rise for this many steps, or for more than anyone may ask for.
        let rising = match growth {
            ..0 => step.unsigned_abs().div_ceil(growth.unsigned_abs()).min(MAX_SIZES + 1),
            _ => MAX_SIZES + 1,
        };
        if step < 0 || step == 0 && growth <= 0 || rising <= MAX_SIZES && steps.value(rising) <= last.into() {
            return Err("never advances past its end");
        }
        let (mut within, mut count) = (0, rising);
        while within + 1 < count {
            let middle = within.midpoint(count);
            *(if steps.value(middle) <= last.into() { &mut within } else { &mut count }) = middle;
        }
        Ok(Self::Steps(Steps { count, ..steps }))
    }
}

impl Steps {
    fn value(self, number: u64) -> i128 {
        let number = i128::from(number);
        i128::from(self.first) + number * i128::from(self.step) + number * (number - 1) / 2 * i128::from(self.growth)
    }
}
