//! Small tests on text that every format's grammar needs.

/// Whether a character only separates words. A replaced byte does: outside a comment it is most likely
/// the non-breaking space of an older encoding.
pub(in crate::formats) fn is_space(found: char) -> bool {
    found.is_ascii_whitespace() || found == char::REPLACEMENT_CHARACTER
}

pub(in crate::formats) fn trim(text: &str) -> &str {
    text.trim_start_matches(is_space).trim_end_matches(is_space)
}

/// What follows an ASCII prefix in any letter case.
pub(in crate::formats) fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Splits off the longest start whose characters all pass the test.
pub(in crate::formats) fn span(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|found| !test(found)).unwrap_or(text.len()))
}

/// Where a mark such as `[code]` first appears, in any letter case. It must not start with a letter.
pub(in crate::formats) fn find_mark(text: &str, mark: &str) -> Option<usize> {
    let starts = text.match_indices(mark.chars().next()?).map(|(at, _)| at);
    starts.into_iter().find(|at| after(&text[*at..], mark).is_some())
}
