//! Stands in for the catalogue until it is written.

pub(crate) mod catalogue {
    use crate::formats::{self, Loaded, ReadOptions};

    pub(crate) struct Entry(&'static str);
    impl Entry {
        pub(crate) fn name(self) -> &'static str {
            self.0
        }
    }
    pub(crate) fn entries() -> impl Iterator<Item = Entry> {
        std::iter::empty()
    }
    pub(crate) fn open(source: &str, options: &ReadOptions) -> crate::Result<Loaded> {
        match std::path::Path::new(source) {
            path if path.exists() => formats::read_file(path, options),
            _ => formats::read(source.as_bytes(), "pattern", options),
        }
    }
}
