//! The type of a plain scalar in YAML 1.1, with PyYAML's reading of each.

use crate::document::Slot;

/// `None` for text. Dates stay text too.
#[inline]
pub(super) fn typed(text: &str) -> Option<Slot> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Slot::Null),
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(Slot::Bool(true)),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(Slot::Bool(false)),
        _ => match text.as_bytes() {
            [b'0'] => Some(Slot::Int(0)),
            [b'1'..=b'9', ..] => text.parse().ok().map(Slot::Int).or_else(|| number(text)),
            [b'0' | b'-' | b'+' | b'.', ..] => number(text),
            _ => None,
        },
    }
}

fn number(text: &str) -> Option<Slot> {
    let (is_negative, body) = (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text));
    let has_sign = body.len() < text.len();
    let float = match body.as_bytes() {
        b".inf" | b".Inf" | b".INF" => f64::INFINITY,
        b".nan" | b".NaN" | b".NAN" if !has_sign => f64::NAN,
        [b'.', b'0'..=b'9', ..] if !has_sign => decimal_fraction(body)?,
        [b'0'..=b'9', ..] if body.contains('.') => decimal_fraction(body)?,
        [b'0'..=b'9', ..] => return integer(body).map(|value| narrowest(if is_negative { -value } else { value })),
        _ => return None,
    };
    Some(Slot::Float(if is_negative { -float } else { float }))
}

fn integer(body: &str) -> Option<i128> {
    match body.as_bytes() {
        [b'0', b'b', _, ..] => digits(&body[2..], 2),
        [b'0', b'x', _, ..] => digits(&body[2..], 16),
        [b'0', ..] => digits(body, 8),
        _ => base_sixty(body),
    }
}

fn digits(text: &str, radix: u32) -> Option<i128> {
    text.chars().filter(|digit| *digit != '_').try_fold(0_i128, |value, digit| {
        Some(value.saturating_mul(radix.into()).saturating_add(digit.to_digit(radix)?.into()))
    })
}

/// A decimal number, or several joined by colons as in a time of day.
fn base_sixty(text: &str) -> Option<i128> {
    let mut places = text.split(':');
    let first = digits(places.next()?, 10)?;
    places.try_fold(first, |value, place| {
        let is_place = matches!(place.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
        Some(value.saturating_mul(60).saturating_add(digits(place, 10).filter(|_| is_place)?))
    })
}

/// An exponent needs its sign, so `1.0e5` is text.
#[expect(clippy::cast_precision_loss, reason = "the result is a float")]
fn decimal_fraction(body: &str) -> Option<f64> {
    let bytes = body.as_bytes();
    if let Some(exponent) = bytes.iter().position(|byte| matches!(byte, b'e' | b'E'))
        && (!matches!(bytes.get(exponent + 1), Some(b'-' | b'+')) || body[exponent..].contains(['_', ':']))
    {
        return None;
    }
    body.parse().ok().or_else(|| match body.split_once('.')? {
        (whole, fraction) if whole.contains(':') && !fraction.contains(['e', 'E']) => {
            Some(base_sixty(whole)? as f64 + format!("0.{}", fraction.replace('_', "")).parse::<f64>().ok()?)
        }
        _ => body.replace('_', "").parse().ok(),
    })
}

#[expect(clippy::cast_precision_loss, reason = "no slot holds a larger integer")]
fn narrowest(value: i128) -> Slot {
    let exact = i64::try_from(value).map(Slot::Int).or_else(|_| u64::try_from(value).map(Slot::Unsigned));
    exact.unwrap_or(Slot::Float(value as f64))
}
