//! From bytes to text.

pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Text {
    /// All offsets into a file count from the start of this.
    pub content: String,
    pub had_mark: bool,
}

pub struct NotUtf8 {
    pub valid_up_to: usize,
    pub is_utf16: bool,
}

impl Text {
    pub fn decode(mut bytes: Vec<u8>) -> Result<Self, NotUtf8> {
        let had_mark = strip_mark(&mut bytes);
        let content = String::from_utf8(bytes).map_err(|error| NotUtf8 {
            valid_up_to: error.utf8_error().valid_up_to(),
            is_utf16: matches!(error.as_bytes(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]),
        })?;
        Ok(Self { content, had_mark })
    }

    /// The text to show in a snippet, whatever the bytes are.
    pub fn for_display(mut bytes: Vec<u8>) -> String {
        strip_mark(&mut bytes);
        String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }
}

fn strip_mark(bytes: &mut Vec<u8>) -> bool {
    let had_mark = bytes.starts_with(BYTE_ORDER_MARK.as_bytes());
    if had_mark {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    had_mark
}
