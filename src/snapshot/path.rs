//! Paths inside a snapshot: relative, `/`-separated, with `""` for the top.

use std::path::{Component, Path};

/// Splits a path into its folder and its last part.
pub fn split(path: &str) -> (&str, &str) {
    // Names are too short to repay the set-up of a general search.
    path.bytes().rposition(|byte| byte == b'/').map_or(("", path), |slash| (&path[..slash], &path[slash + 1..]))
}

pub fn parent(path: &str) -> &str {
    split(path).0
}

pub fn name(path: &str) -> &str {
    split(path).1
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// `path` itself, then each folder above it, ending with the top.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// The part of `path` below `folder`; empty if they are the same.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

/// Follows `relative` from `folder`. `None` if it is absolute or leaves the top.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// A relative path of the operating system in this module's form.
pub fn from_native(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let mut text = String::new();
    for part in parts {
        if !text.is_empty() && !text.ends_with('/') {
            text.push('/');
        }
        text.push_str(&part.as_os_str().to_string_lossy());
    }
    text
}
