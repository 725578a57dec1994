//! Saving loses nothing: not the old file, its permissions, or a link to it.

use std::fs;
use std::io::{self, BufWriter, Write};

use lifeleap::{Error, Format};

use super::{GLIDER, cells, glider_at, read, written};
use crate::program::Folder;

fn file_count(folder: &Folder) -> usize {
    fs::read_dir(folder.root()).unwrap().count()
}

#[test]
fn the_extension_chooses_the_format() {
    let (folder, glider) = (Folder::new(), read(GLIDER));
    for (name, format) in [
        ("a", Format::Rle),
        ("a.MC", Format::Macrocell),
        ("a.b.cells", Format::Plaintext),
        ("a.lif", Format::Life106),
    ] {
        glider.save(folder.path(name)).unwrap();
        assert_eq!(folder.read(name), written(&glider, format));
    }
    glider.save(folder.path("a.mc.gz")).unwrap();
    let packed = fs::read(folder.path("a.mc.gz")).unwrap();
    assert!(packed.starts_with(&[0x1f, 0x8b]));
    assert_eq!(cells(packed), glider_at(0, 0));
    assert!(glider.save(folder.path("a.doc")).unwrap_err().to_string().contains(".doc"));
    assert_eq!(file_count(&folder), 5);
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("old.cells", "precious");
    assert!(read("o99999999999bo!").save(folder.path("old.cells")).is_err());
    assert!(
        read(GLIDER).save(folder.path("no/such.rle")).unwrap_err().to_string().contains("such.rle")
    );
    assert_eq!(folder.read("old.cells"), "precious");
    assert_eq!(file_count(&folder), 1);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::Command;

    use super::*;
    use crate::program::PROGRAM;

    /// Runs a line of the system's shell, in which `$0` is the program.
    fn shell(folder: &Folder, line: &str) -> bool {
        let mut command = Command::new("sh");
        command.args(["-c", line, PROGRAM]).current_dir(folder.root());
        command.output().unwrap().status.success()
    }

    #[test]
    fn permissions_and_links_are_kept() {
        let (folder, glider) = (Folder::new(), read(GLIDER));
        let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
        folder.write("real.rle", "old");
        glider.save(folder.path("new.rle")).unwrap();
        assert_eq!(mode("new.rle"), mode("real.rle"));

        fs::set_permissions(folder.path("real.rle"), fs::Permissions::from_mode(0o640)).unwrap();
        for (link, target) in [("link.rle", "real.rle"), ("dangling.rle", "absent.rle")] {
            symlink(target, folder.path(link)).unwrap();
            glider.save(folder.path(link)).unwrap();
            assert!(folder.path(link).is_symlink());
            assert_eq!(cells(folder.read(target)), glider_at(0, 0));
        }
        assert_eq!(mode("real.rle"), 0o640);
        symlink("loop.rle", folder.path("loop.rle")).unwrap();
        assert!(glider.save(folder.path("loop.rle")).is_err());
    }

    #[test]
    fn a_file_size_limit_leaves_the_old_file_whole() {
        let folder = Folder::new();
        folder.write("old.cells", "precious");
        assert!(!shell(&folder, "ulimit -f 1; exec \"$0\" convert '99999o!' old.cells"));
        assert_eq!(folder.read("old.cells"), "precious");
    }

    #[test]
    fn pipes_and_standard_output_are_written_to_and_never_replaced() {
        let folder = Folder::new();
        assert!(shell(&folder, "mkfifo pipe; cat pipe >copy & \"$0\" convert '3o!' pipe && wait"));
        assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
        assert!(folder.read("copy").ends_with("3o!\n"));

        assert!(shell(&folder, "echo first >log; \"$0\" convert '3o!' /dev/fd/1 >>log"));
        assert_eq!(folder.read("log"), format!("first\n{}", folder.read("copy")));

        assert!(shell(&folder, "\"$0\" -c 'load 3o!; pop; save /dev/stdout; pop' >log"));
        assert!(folder.read("log").starts_with(&format!("3\n{}", folder.read("copy"))));
        assert!(folder.read("log").ends_with("\n3\n"));
    }
}

/// Fails as the program's standard output does after Ctrl-C.
struct InterruptedOutput;

impl Write for InterruptedOutput {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::Error::other(Error::Interrupted))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn an_interrupted_write_is_no_file_error() {
    let glider = read(GLIDER);
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106] {
        let written = glider.write(format, InterruptedOutput);
        assert!(matches!(written, Err(Error::Interrupted)), "{format}: {written:?}");
        // Behind a buffer, it is the flush that fails.
        let flushed = glider.write(format, BufWriter::new(InterruptedOutput));
        assert!(matches!(flushed, Err(Error::Interrupted)), "{format}: {flushed:?}");
    }
}
