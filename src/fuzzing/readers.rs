//! Targets whose input is one file.

use serde_json::Value as Json;

use crate::document::{Anchor, Document, Location, Node, Syntax, token_spans};
use crate::lint::{Outcome, load};
use crate::snapshot::File;
use crate::tensile::{MAX_SIZES, SizeRange};
use crate::translation::{Offline, RunLog};

/// JSON reads as `serde_json` reads it, each of its spans holds its value, and all places lie in the text.
pub fn documents(input: &[u8]) {
    let file = File::in_memory("input", input);
    for syntax in [Syntax::Json, Syntax::Yaml, Syntax::PyYaml] {
        let Some(document) = load::document(&file, syntax, &mut Outcome::default()) else {
            assert!(syntax != Syntax::Json || serde_json::from_slice::<Json>(input).is_err());
            continue;
        };
        let (source, spans) = (document.source(), token_spans(document.source()));
        let check = |node: Node<'_>| match node.location().anchor {
            Anchor::JsonToken(number) => {
                let theirs = serde_json::from_str::<Json>(&source[spans[number as usize].range()]);
                assert!(theirs.is_ok_and(|theirs| theirs == node.to_json()) || node.extent().len() > 127);
            }
            Anchor::Bytes(span) => assert!(source.get(span.range()).is_some()),
            Anchor::File => panic!("a value has no place"),
        };
        let mut pending = vec![document.root()];
        // Aliases can make a small text very large.
        for _ in 0..2000 {
            let Some(node) = pending.pop() else { break };
            check(node);
            node.describe();
            assert_eq!(node.items().count() + node.members().count(), node.len());
            pending.extend(node.items().chain(node.members().flat_map(|member| [member.key, member.value])));
        }
    }
}

/// Places lie in the log, and CRLF changes nothing.
pub fn logs(input: &[u8]) {
    if encoding_rs::Encoding::for_bom(input).is_some() {
        return;
    }
    let read = |bytes: &[u8]| {
        let file = File::in_memory("input", bytes);
        let (log, offline) = (RunLog::read(bytes, &file).unwrap(), Offline::read(bytes, &file).unwrap());
        let is_inside = |at: &Location| matches!(at.anchor, Anchor::Bytes(span) if bytes.get(span.range()).is_some());
        assert!(log.records().all(|record| is_inside(&record.identity_at) && is_inside(&record.changed_at)));
        let records: Vec<_> = log.records().map(|record| (record.identity, record.changed, record.times)).collect();
        (records, log.is_sound(), log.successes, offline.report().map(|report| (report.identity, report.changed)))
    };
    let lines: Vec<&[u8]> = input.split(|byte| *byte == b'\n').collect();
    assert!(read(input) == read(&lines.join(&b"\r\n"[..])));
}

/// A range has the sizes that stepping through it gives.
pub fn ranges(input: &[u8]) {
    let Some(document) = Document::of_yaml(&String::from_utf8_lossy(input)) else { return };
    let Ok(range) = SizeRange::of(document.root()) else { return };
    let count = range.count();
    if count > MAX_SIZES / 1000 {
        return;
    }
    let sizes: Vec<Vec<i64>> = range.sizes().collect();
    let mut product = 1;
    for (index, dimension) in document.root().items().enumerate().filter(|(_, dimension)| dimension.is_list()) {
        let numbers: Vec<i128> = dimension.items().map(|number| number.as_int().unwrap().into()).collect();
        let (mut value, mut step, growth, last) = match numbers[..] {
            [only] => (only, 1, 0, only),
            [first, last] => (first, first, 0, last),
            [first, step, last] => (first, step, 0, last),
            _ => (numbers[0], numbers[1], numbers[2], numbers[3]),
        };
        let mut steps = 0;
        while value <= last {
            assert_eq!(i128::from(sizes[steps * product][index]), value);
            (value, step, steps) = (value + step, step + growth, steps + 1);
        }
        product *= steps;
    }
    assert_eq!(product, sizes.len());
}
