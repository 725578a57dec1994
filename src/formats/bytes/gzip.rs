//! Unpacks gzip: any number of members, up to the first bytes that start none.

use std::io::{self, Read};

use flate2::bufread::GzDecoder;

use super::source::ByteSource;

pub(super) const SIGNATURE: &[u8] = b"\x1f\x8b";

/// The contents of each member in turn.
pub(super) struct Members<'a, 'b>(Option<GzDecoder<&'a mut ByteSource<'b>>>);

impl<'a, 'b> Members<'a, 'b> {
    pub(super) fn new(packed: &'a mut ByteSource<'b>) -> Self {
        Self(Some(GzDecoder::new(packed)))
    }
}

impl Read for Members<'_, '_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(into)?;
            if count > 0 || into.is_empty() {
                return Ok(count);
            }
            let next = member.get_mut().peek(SIGNATURE.len()).map_err(io::Error::other)?;
            let is_followed = next.starts_with(SIGNATURE);
            let packed = self.0.take().filter(|_| is_followed).map(GzDecoder::into_inner);
            self.0 = packed.map(GzDecoder::new);
        }
        Ok(0)
    }
}
