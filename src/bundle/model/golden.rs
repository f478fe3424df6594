//! Golden data: the DVC pointer that a test declares, and the blobs that it lists.

use super::Bundle;
use crate::bundle::layout::POINTER_FILE;
use crate::document::{Document, Location, Node};
use crate::snapshot::{File, path};

pub struct Golden<'a> {
    /// Where it is declared.
    pub at: Location,
    /// The pointer's path, as the test gives it.
    pub path: &'a str,
    pub pointer: Pointer<'a>,
    /// What comes before `tensor<uid>.bin` in a blob's name.
    pub blob_prefix: String,
}

#[derive(Clone, Copy)]
pub enum Pointer<'a> {
    NoPath,
    Misnamed,
    Outside,
    Missing,
    /// Another rule has said why.
    Unreadable(&'a File),
    Loaded(&'a Document),
}

pub struct Blob<'a> {
    pub path: Node<'a>,
    /// `None` if the loader would never ask for a file of this name.
    pub uid: Option<i64>,
    pub checksum: Option<Node<'a>>,
}

impl<'a> Golden<'a> {
    pub fn of_case(case: Node<'a>, bundle: &'a Bundle<'_>) -> Option<Self> {
        let declaration = case.given("golden")?;
        let at = declaration.get("path").unwrap_or(declaration);
        let relative = declaration.get("path").and_then(Node::as_str);
        let folder = bundle.layout.folder();
        let pointer = relative.map_or(Pointer::NoPath, |relative| {
            match path::resolve(folder, relative).filter(|full| path::below(full, folder).is_some()) {
                None => Pointer::Outside,
                Some(full) if path::name(&full) != POINTER_FILE => Pointer::Misnamed,
                Some(full) => Pointer::at(&full, bundle),
            }
        });
        Some(Self { at: at.location(), path: relative.unwrap_or_default(), pointer, blob_prefix: String::new() })
    }

    pub fn of_single_graph(bundle: &'a Bundle<'_>) -> Option<Self> {
        let file = bundle.layout.pointers.first()?;
        let (pointer, blob_prefix) = (Pointer::at(file.path(), bundle), format!("{}.", bundle.layout.stem()));
        Some(Self { at: Location::of_file(file), path: file.name(), pointer, blob_prefix })
    }

    pub fn blob_name(&self, uid: i64) -> String {
        format!("{}tensor{uid}.bin", self.blob_prefix)
    }

    pub fn blobs(&self) -> Vec<Blob<'a>> {
        let Pointer::Loaded(pointer) = self.pointer else { return Vec::new() };
        let blob = |out: Node<'a>| {
            let path = out.get("path")?;
            let name = path.as_str()?.trim_start_matches("./");
            let digits =
                name.strip_suffix(".bin")?.strip_prefix(&self.blob_prefix).and_then(|rest| rest.strip_prefix("tensor"));
            let uid = digits.and_then(|digits| digits.parse().ok()).filter(|uid| self.blob_name(*uid) == name);
            Some(Blob { path, uid, checksum: out.get("md5") })
        };
        pointer.root().list("outs").filter_map(blob).collect()
    }
}

impl<'a> Pointer<'a> {
    pub fn file(self) -> Option<&'a File> {
        match self {
            Self::Unreadable(file) => Some(file),
            Self::Loaded(document) => Some(document.file()),
            _ => None,
        }
    }

    fn at(path: &str, bundle: &'a Bundle<'_>) -> Self {
        match bundle.layout.pointers.binary_search_by_key(&path, |file| file.path()) {
            Ok(index) => {
                bundle.pointers[index].as_ref().map_or(Self::Unreadable(&bundle.layout.pointers[index]), Self::Loaded)
            }
            Err(_) => Self::Missing,
        }
    }
}
