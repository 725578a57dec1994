//! Cuts a list of RLEs and apgcodes into its items as they arrive.
//!
//! An RLE ends at its `!`, or else where a header or an apgcode starts the next item. A line of prose
//! between patterns is an item of its own, which the caller may refuse or pass over.

use std::io::BufRead;

use super::apgcode::is_apgcode;
use super::rle::{is_header_text, is_prose};
use super::text::TextReader;
use crate::control::Control;
use crate::error::{Error, Result, format_bytes};

#[derive(Default)]
pub(crate) struct ListItem {
    /// The comments before the pattern. Every line here and in `data` ends in LF.
    pub(crate) comments: String,
    pub(crate) data: String,
    /// The number of the first line, which may be a comment.
    pub(crate) first_line: usize,
}

impl ListItem {
    pub(crate) fn text(&self) -> String {
        format!("{}{}", self.comments, self.data)
    }

    fn bytes(&self) -> usize {
        self.comments.len() + self.data.len()
    }
}

pub(crate) struct ListReader<R> {
    text: TextReader<R>,
    name: String,
    max_item_bytes: usize,
    control: Control,
    lines_read: usize,
    /// What has been read of the next item's first line.
    held: Option<String>,
}

impl<R: BufRead> ListReader<R> {
    pub(crate) fn new(source: R, name: &str, max_item_bytes: usize, control: &Control) -> Self {
        Self {
            text: TextReader::new(source),
            name: name.to_owned(),
            max_item_bytes,
            control: control.clone(),
            lines_read: 0,
            held: None,
        }
    }

    pub(crate) fn next(&mut self) -> Result<Option<ListItem>> {
        let mut item = ListItem::default();
        while let Some(line) = self.next_line(item.bytes())? {
            // Files that were joined end to end have a byte order mark at each seam.
            let mut line = line.trim_start_matches('\u{feff}').trim_end();
            let start = line.trim_start();
            if item.bytes() == 0 {
                if start.is_empty() {
                    continue;
                }
                item.first_line = self.lines_read;
            }
            let is_first = item.data.is_empty();
            if is_first && (start.is_empty() || start.starts_with(['#', '!'])) {
                item.comments.extend([line, "\n"]);
                continue;
            }
            let (is_header, is_code) = (is_header_text(start), is_apgcode(start));
            // The pattern before has lost its `!`.
            if !is_first && (is_header || is_code) {
                self.held = Some(line.to_owned());
                break;
            }
            let end = line.find('!').filter(|_| !start.starts_with('#'));
            if let Some(end) = end.filter(|end| line[end + 1..].contains('!')) {
                self.held = Some(line[end + 1..].to_owned());
                line = &line[..=end];
            }
            item.data.extend([line, "\n"]);
            if end.is_some() || is_code || is_first && !is_header && is_prose(start, false) {
                break;
            }
        }
        Ok((!item.data.is_empty()).then_some(item))
    }

    fn next_line(&mut self, item_bytes: usize) -> Result<Option<String>> {
        self.control.check()?;
        if let Some(line) = self.held.take() {
            return Ok(Some(line));
        }
        self.lines_read += 1;
        let line = self.text.next_line(|length| {
            if item_bytes + length < self.max_item_bytes {
                return Ok(());
            }
            let limit = format_bytes(self.max_item_bytes as u64);
            let problem =
                format!("{}:{}: a listed pattern is past {limit}", self.name, self.lines_read);
            Err(Error::limit(problem, "check that each RLE ends in `!`"))
        });
        line.map_err(|error| Error::of_stream(&self.name, error))
    }
}
