//! Finds the name that a user probably meant.

/// No name is nearly this long, so more of a word is not compared.
const MAX_NAME_CHARACTERS: usize = 80;

/// A name without what people write in many ways: case, spaces, hyphens and apostrophes.
pub(crate) fn plain(name: &str) -> String {
    let kept = name.chars().filter(|character| !" -_'’".contains(*character));
    kept.flat_map(char::to_lowercase).collect()
}

/// The things whose names are nearest to `typed`, in their own order, if it is a slip for those
/// names or a part of them.
pub(crate) fn nearest_all<'a, T>(
    typed: &str,
    known: impl IntoIterator<Item = (&'a str, T)>,
) -> Vec<T> {
    let typed: String = plain(typed).chars().take(MAX_NAME_CHARACTERS).collect();
    let mut least_slips = (typed.len() / 3).max(1);
    let mut nearest = Vec::new();
    for (name, thing) in known.into_iter().filter(|_| !typed.is_empty()) {
        let name = plain(name);
        let slips = strsim::damerau_levenshtein(&typed, &name);
        let slips = if typed.len() >= 3 && name.contains(&typed) { slips.min(1) } else { slips };
        if slips < least_slips {
            nearest.clear();
            least_slips = slips;
        }
        nearest.extend((slips == least_slips).then_some(thing));
    }
    nearest
}

/// Of the [nearest](nearest_all) names, the first that has the most letters in place.
pub(crate) fn nearest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let letters = plain(typed);
    let in_place =
        |name: &str| plain(name).chars().zip(letters.chars()).filter(|(a, b)| a == b).count();
    let tied = nearest_all(typed, known.into_iter().map(|name| (name, name)));
    tied.into_iter().rev().max_by_key(|name| in_place(name))
}

/// A hint that gives the [`nearest`] name.
pub(crate) fn did_you_mean<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(typed, known).map(|name| format!("did you mean `{name}`?"))
}
