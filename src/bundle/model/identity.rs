//! A test's identity: 128-bit hashes of its canonical walk.

use sha2::{Digest as _, Sha256};
use twox_hash::XxHash3_128;

use super::Test;
use super::canonical::{Canonical, Sink, Step};
use crate::document::{Node, Scalar};
use crate::wording::hex;

pub type Digest = [u8; 16];

/// In parts, since some rules ask only whether the graph or the fills differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub graph: Digest,
    pub fills: Digest,
    pub settings: Digest,
    pub golden: Option<Digest>,
}

/// The parts are hashes already, so mixing them will do for a table.
impl std::hash::Hash for Identity {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let [graph, fills, settings] = [self.graph, self.fills, self.settings].map(u128::from_le_bytes);
        state.write_u128(graph ^ fills ^ settings);
    }
}

impl Identity {
    /// `None` if the test has no graph, or if its metadata file cannot be read.
    pub fn of(test: &Test<'_>, hasher: &mut Hasher) -> Option<Self> {
        if test.bundle.layout.metadata.is_some() && test.metadata.is_none() {
            return None;
        }
        let canonical = Canonical::new(test.graph.as_ref()?);
        Some(Self {
            graph: hasher.digest(|sink| canonical.graph(sink)),
            fills: hasher.digest(|sink| test.metadata.into_iter().for_each(|metadata| canonical.fills(sink, metadata))),
            settings: hasher
                .digest(|sink| test.metadata.into_iter().for_each(|metadata| canonical.settings(sink, metadata))),
            golden: test.golden.as_ref().map(|golden| hasher.digest(|sink| canonical.golden(sink, golden))),
        })
    }

    pub fn without_golden(self) -> Self {
        Self { golden: None, ..self }
    }

    /// Equal for two numberings of one test if they give it the same random data.
    pub fn draws(test: &Test<'_>, hasher: &mut Hasher) -> Option<Digest> {
        let canonical = Canonical::new(test.graph.as_ref()?);
        Some(hasher.digest(|sink| canonical.draws(sink, test.metadata)))
    }

    /// The subject that duplicates share. Users' `allow` entries name it, so it must not change.
    pub fn short_hash(&self) -> String {
        let parts = [Some(self.graph), Some(self.fills), Some(self.settings), self.golden];
        hex(&Sha256::digest(parts.into_iter().flatten().flatten().collect::<Vec<u8>>())[..6])
    }
}

/// Spells a canonical walk as bytes that can be read back in only one way.
#[derive(Default)]
pub struct Hasher {
    bytes: Vec<u8>,
}

impl Hasher {
    pub fn digest(&mut self, walk: impl FnOnce(&mut Self)) -> Digest {
        self.bytes.clear();
        walk(self);
        if self.bytes.is_empty() { Digest::default() } else { XxHash3_128::oneshot(&self.bytes).to_le_bytes() }
    }

    #[inline]
    fn number(&mut self, tag: u8, number: u64) {
        let mut spelling = [tag; 9];
        spelling[1..].copy_from_slice(&number.to_le_bytes());
        self.bytes.extend_from_slice(&spelling);
    }

    #[inline]
    fn text(&mut self, tag: u8, text: &str) {
        self.number(tag, text.len() as u64);
        self.bytes.extend_from_slice(text.as_bytes());
    }

    #[inline]
    fn step(&mut self, step: Step<'_>) {
        match step {
            Step::Key(name) => self.text(b'k', name),
            Step::Index(_) => {}
            Step::Tensor(number) => self.number(b'#', number as u64),
        }
    }
}

impl<'a> Sink<'a> for Hasher {
    #[inline]
    fn scalar(&mut self, step: Step<'a>, value: Scalar<'a>, _: Node<'a>) {
        self.step(step);
        match value {
            Scalar::Null => self.bytes.push(b'n'),
            Scalar::Bool(value) => self.bytes.push(if value { b't' } else { b'f' }),
            Scalar::Int(value) => self.number(b'i', value.cast_unsigned()),
            Scalar::Unsigned(value) => self.number(b'u', value),
            Scalar::Float(value) => self.number(b'd', value.to_bits()),
            Scalar::Text(text) => self.text(b's', text),
        }
    }

    #[inline]
    fn reference(&mut self, step: Step<'a>, number: usize, _: Node<'a>) {
        self.step(step);
        self.number(b'@', number as u64);
    }

    #[inline]
    fn open(&mut self, step: Step<'a>, at: Node<'a>) {
        self.step(step);
        self.bytes.push(if at.is_list() { b'[' } else { b'{' });
    }

    #[inline]
    fn close(&mut self) {
        self.bytes.push(b')');
    }
}
