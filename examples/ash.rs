//! Says what a pattern settles into, and where that is 2^100 generations on.
//!
//!     cargo run --release --example ash -- acorn

use std::error::Error;
use std::io::{self, Write};

use lifeleap::{Int, Universe};

fn main() -> Result<(), Box<dyn Error>> {
    let source = std::env::args().nth(1).unwrap_or("r-pentomino".to_owned());
    report(&source, &mut io::stdout())
}

/// `source` is a file, a built-in name or RLE text.
pub fn report(source: &str, output: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let mut universe = Universe::load(source)?;
    let settlement = universe.settle(None)?;
    let lifespan = settlement.lifespan.ok_or("it was not seen to settle")?;
    writeln!(output, "settles at generation {lifespan} into:")?;
    for object in &settlement.census {
        writeln!(output, "{:5} {}", object.count, object.name.unwrap_or(&object.apgcode))?;
    }

    universe.goto(Int::ONE << 100)?;
    let width = universe.pattern().bounds().map_or(Int::ZERO, |bounds| bounds.width);
    writeln!(output, "at generation 2^100 it is {width} cells wide")?;
    Ok(())
}
