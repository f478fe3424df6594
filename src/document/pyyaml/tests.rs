use proptest::prelude::*;

use super::outline::Outline;
use super::{YamlEditor, flow_text, read, read_whole};
use crate::document::builder::Built;
use crate::document::{Document, Node, Slot, python_float};

fn loaded(source: &str) -> Option<String> {
    Document::of_yaml(source).map(|document| flow_text(document.root()))
}

#[test]
fn scalars_have_the_types_of_yaml_1_1() {
    let cases = [
        ("[010, 0x1F, 0b11, 000, -0, +7, 1_000, 1:30, 08]", "[8, 31, 3, 0, 0, 7, 1000, 90, 08]"),
        (
            "[1e-5, 1.0e5, 1.0e-05, 1., .5, -.inf, .NaN, 1:30.5, 4.33.0]",
            "[1e-5, 1.0e5, 1.0e-05, 1.0, 0.5, -.inf, .nan, 90.5, 4.33.0]",
        ),
        ("[True, off, yes, tRue, y, ~, None, '1', \"no\"]", "[true, false, true, tRue, y, null, None, '1', 'no']"),
        ("{0: 1, '1': !!str 2, a: !!float 3, b: }", "{0: 1, '1': '2', a: 3.0, b: null}"),
        ("a: [Device\n    740c, x]#no space\nb: 'c]#d'\ne: f]#g", "{a: [Device 740c, x], b: 'c]#d', e: 'f]#g'}"),
        ("a: &x {p: 1, q: 2}\nb: *x\nc:\n  q: 3\n  <<: *x\na: 0", "{a: 0, b: {p: 1, q: 2}, c: {q: 3, p: 1}}"),
        ("a: [1,\n2]\n...\n", "{a: [1, 2]}"),
        ("a:\n  b: [1,\n\t2]\t# note\n", "{a: {b: [1, 2]}}"),
        ("", "null"),
    ];
    for (source, expected) in cases {
        assert_eq!(loaded(source).as_deref(), Some(expected));
    }
    assert_eq!([0.0, 1e-5, 0.0001, 1e16, 1.5e300].map(python_float), ["0.0", "1e-05", "0.0001", "1e+16", "1.5e+300"]);
    assert_eq!(python_float(f64::from(842.117_74_f32)), "842.1177368164062");
}

#[test]
fn what_pyyaml_refuses_is_refused() {
    for source in [
        "a: b: c",
        "a: 1\n---\nb: 2",
        "[&a 1, &a 2]",
        "a: *b",
        "{[1]: 2}",
        "a: !x 1",
        "&a [*a]",
        "a: 1\0",
        "a: 1\n\t# note\n",
        "-\ta",
        "[5:, 1] # note",
    ] {
        assert_eq!(loaded(source), None, "{source}");
    }
}

const SAMPLE: &str = "\
- {MinimumRequiredVersion: 4.33.0}
- [Device 0049, Device
    74a0]
- - 1LDSBuffer: 10
    Name: 'MT128x64' # note
    Empty:
    Limits: {A1: true, A2: 0x10,
      B: \"c\"}
    Tile: &id001 [4, 14]
    List:
    - 1
    - a: 2
      b: -0.5
    Text: |
      a: 1
      - 22
    Long: A_name_that_is_long_enough_to_keep_the_solution_from_being_taken_as_one_shape_0000000000
    Longer: A_name_that_is_long_enough_to_keep_the_solution_from_being_taken_as_one_shape_00000000

    Last: 17
  - Tile: *id001
- - - [128, 64, 1, 256]
    - [0, 12.5]
  - - [1, 1, 1, 1]
    - [1, 1.0e-07]
";

fn dump(source: &str, built: &Built) -> Vec<String> {
    let text = format!("{source}{}", built.decoded);
    let slots = built.slots.iter().zip(&built.layout.spans).map(|(slot, span)| match *slot {
        Slot::Text { start, len } => format!("{:?} {span:?}", &text[start as usize..][..len as usize]),
        Slot::Overridden { .. } => format!("overridden {span:?}"),
        other => format!("{other:?} {span:?}"),
    });
    slots.collect()
}

#[test]
fn the_sample_is_read_through_its_outline() {
    let source = SAMPLE.replace("    Text: |\n      a: 1\n      - 22\n", "    Text: |\n      a\n");
    let outline = Outline::abridged(&source);
    assert!(outline.runs.len() > 3 && outline.text.len() < source.len() / 2, "{}", outline.text);
    assert_eq!(dump(&source, &read(&source, &outline).unwrap()), dump(&source, &read_whole(&source, &source).unwrap()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_outline_never_reads_otherwise_than_the_whole_text(
        edits in prop::collection::vec((0..SAMPLE.len(), 0..3_usize, "[-0-9a :#,'\"&*|>?!\\[\\]{}\n\r\t]{0,2}"), 1..4),
    ) {
        let mut source = SAMPLE.to_owned();
        for (at, cut, text) in edits {
            source.replace_range(at.min(source.len())..(at + cut).min(source.len()), &text);
        }
        if let Ok(abridged) = read(&source, &Outline::abridged(&source)) {
            let whole = read_whole(&source, &source).map(|built| dump(&source, &built)).map_err(|stop| format!("{stop:?}"));
            prop_assert_eq!(Ok(dump(&source, &abridged)), whole, "{}", source);
        }
    }
}

/// Removes each value spelt with `gone`, and puts `[9]` in place of each `[1]` under the key `new`.
fn edited(source: &str) -> Result<String, String> {
    fn visit(node: Node<'_>, editor: &mut YamlEditor<'_>) {
        for part in node.items().chain(node.members().map(|member| member.value)) {
            if part.as_str() == Some("gone") || part.get("gone").is_some() {
                editor.remove(part);
            }
            visit(part, editor);
        }
        if let Some(value) = node.get("new") {
            editor.replace(value, "[9]");
        }
    }
    let document = Document::of_yaml(source).unwrap();
    let mut editor = YamlEditor::new(&document);
    visit(document.root(), &mut editor);
    editor.finish().map(|(content, _)| content)
}

#[test]
fn edits_keep_comments_anchors_and_layout() {
    let cases = [
        ("- a\n- gone # why\n- b\n", "- a\n# why\n- b\n"),
        ("- a\r\n- gone\r\n- gone", "- a\r\n"),
        ("- - gone\n  - b\n", "- - b\n"),
        ("- # first\n  gone: '#1'\n- b\n", "# first\n- b\n"),
        ("a:\n- gone\nb: 1\n", "a:\n  []\nb: 1\n"),
        ("a: [gone, 1, gone, 2, gone]\nb: {c: gone}", "a: [1, 2]\nb: {}"),
        ("a: [1, # one\n    gone]\n", "a: [1 # one\n    ]\n"),
        ("- gone: &t [4, 4]\n- a: *t\n- b: *t\n", "- a: &t [4, 4]\n- b: *t\n"),
        ("- new: &t [1]\n- new: *t\n- old: *t\n", "- new: &t [9]\n- new: *t\n- old: [1]\n"),
        ("- old: &t [1]\n- new: *t\n", "- old: &t [1]\n- new: [9]\n"),
    ];
    for (source, expected) in cases {
        assert_eq!(edited(source).as_deref(), Ok(expected));
    }
}
