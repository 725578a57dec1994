//! Stands in for the formats and the catalogue until they are written.

pub(crate) mod formats {
    use std::io::{Read, Write};
    use std::path::Path;

    use crate::error::{Error, Result};
    use crate::{Rule, Universe};

    pub(crate) struct Loaded {
        pub(crate) universe: Universe,
        pub(crate) notes: Vec<String>,
    }
    #[derive(Clone)]
    pub(crate) struct ReadOptions {
        pub(crate) store: crate::hashlife::Store,
        pub(crate) default_rule: Rule,
        pub(crate) rule: Option<Rule>,
    }
    #[derive(Clone, Copy)]
    pub(crate) enum Format {
        Rle,
    }
    impl std::str::FromStr for Format {
        type Err = Error;
        fn from_str(_: &str) -> Result<Self> {
            missing()
        }
    }
    pub(super) fn missing<T>() -> Result<T> {
        Err(Error::invalid("this build has no file formats", "use `set`"))
    }
    pub(crate) fn read(_: &[u8], _: &str, _: &ReadOptions) -> Result<Loaded> {
        missing()
    }
    pub(crate) fn read_stream(_: impl Read, _: &str, _: &ReadOptions) -> Result<Loaded> {
        missing()
    }
    pub(crate) fn looks_like_pattern(_: &str) -> bool {
        false
    }
    pub(crate) fn printable(text: &str) -> String {
        text.replace(char::is_control, "")
    }
    pub(crate) fn write(_: &Universe, _: Format, _: &mut dyn Write) -> Result<Vec<String>> {
        missing()
    }
    pub(crate) fn save(_: &Universe, _: &Path, _: Option<Format>) -> Result<Vec<String>> {
        missing()
    }
    pub(crate) fn write_atomically<T>(
        _: &Path,
        _: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        missing()
    }
}

pub(crate) mod catalogue {
    use super::formats::{Loaded, ReadOptions, missing};

    pub(crate) struct Entry(&'static str);
    impl Entry {
        pub(crate) fn name(self) -> &'static str {
            self.0
        }
    }
    pub(crate) fn entries() -> impl Iterator<Item = Entry> {
        std::iter::empty()
    }
    pub(crate) fn open(_: &str, _: &ReadOptions) -> crate::Result<Loaded> {
        missing()
    }
}
