//! Standard output and standard error, and what each can show.

use super::Error;
use crate::report::terminal::Screen;
use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use std::io::{self, BufWriter, IsTerminal, Write};
use terminal_size::{Height, Width};

/// Longer lines of prose are hard to read, however wide the terminal is.
const MAX_WIDTH: usize = 120;

pub type Out = BufWriter<Box<dyn Write>>;

pub fn stdout_screen() -> Screen {
    screen(&io::stdout(), terminal_size::terminal_size_of(io::stdout()))
}

/// Whether stdout is for eyes. Anything else gets the files' exact bytes.
pub fn is_stdout_watched() -> bool {
    io::stdout().is_terminal() || stdout_screen().has_colour
}

/// Writes to stdout, and says whether anyone was still reading.
pub fn print(write: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<bool, Error> {
    let mut out = open(io::stdout(), stdout_screen());
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Error::Output(error)),
    }
}

/// Writes to stderr. There is nowhere to report a failure of that.
pub fn tell(write: impl FnOnce(&mut Out, Screen) -> io::Result<()>) {
    let screen = screen(&io::stderr(), terminal_size::terminal_size_of(io::stderr()));
    let mut out = open(io::stderr(), screen);
    let _ = write(&mut out, screen).and_then(|()| out.flush());
}

fn screen(stream: &impl RawStream, size: Option<(Width, Height)>) -> Screen {
    let columns = std::env::var("COLUMNS").ok().and_then(|text| text.parse().ok());
    let width = size.map(|(Width(width), _)| usize::from(width)).or(columns);
    Screen {
        has_colour: AutoStream::choice(stream) != ColorChoice::Never,
        width: width.filter(|width| *width > 0).map(|width| width.min(MAX_WIDTH)),
    }
}

/// Without colour, anstream would strip escape bytes from a patch, so it is left out.
fn open(stream: impl RawStream + AsLockedWrite + 'static, screen: Screen) -> Out {
    BufWriter::new(if screen.has_colour {
        Box::new(AutoStream::always(stream))
    } else {
        Box::new(stream)
    })
}
