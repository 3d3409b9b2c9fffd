//! Lists in messages.

use std::borrow::Borrow;

/// `a, b and c`.
pub(crate) fn listed(items: &[impl Borrow<str>]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {}", rest.join(", "), last.borrow()),
        _ => items.concat(),
    }
}

/// Names from the input, of which there may be too many to show.
pub(crate) fn quoted_list(names: &[&bstr::BStr]) -> String {
    const MOST: usize = 200;
    let mut items: Vec<String> = names.iter().take(MOST).map(|name| format!("`{name}`")).collect();
    if names.len() > MOST {
        items.push(format!("{} more", names.len() - MOST));
    }
    listed(&items)
}
