//! Each thing that a user can ask, declared once.
//!
//! An operation is a struct of options. [`Operation::run`] applies it to a universe, which it leaves
//! as it is, and gives a typed result. Progress and warnings go to the observer of the universe's
//! [`Context`](crate::Context).
//!
//! ```
//! use lifeleap::operations::{Operation, Paste, Population};
//! use lifeleap::{Symmetry, Universe};
//!
//! let mut paste = Paste::new("glider", 20, 20);
//! paste.transform = Some(Symmetry::Rot180);
//! let pair = paste.run(&Universe::load("glider")?)?;
//! assert_eq!(Population::new().run(&pair)?, 10);
//! # Ok::<(), lifeleap::Error>(())
//! ```
//!
//! A front end needs no code for each operation. It walks [`ALL`] for the names, parameters and help,
//! fills in a [`Call`] from what its user wrote, and translates the [`Value`] that comes back. The
//! program's commands and its Lua functions are made in this way.
//!
//! ```
//! use lifeleap::Universe;
//! use lifeleap::operations::{ALL, Argument, Call};
//!
//! let mut call = Call::new(ALL.iter().find(|known| known.name == "bounds").unwrap());
//! call.set("at", Argument::Text("2^10".into()))?;
//! let mut json = Vec::new();
//! call.run(&Universe::load("glider")?)?.write_json(&mut json)?;
//! assert_eq!(json, br#"{"x":"256","y":"256","width":"3","height":"3"}"#);
//! # Ok::<(), lifeleap::Error>(())
//! ```

mod analysis;
mod argument;
mod call;
mod census;
mod change;
mod colour;
mod declaration;
#[cfg(feature = "pictures")]
mod drawing;
mod editing;
mod listing;
mod loading;
mod measuring;
mod merging;
mod rules;
mod saving;
mod soups;
mod source;
mod time;
mod value;
mod workbench;

pub use analysis::{Growth, Identify, Motion, Settle, Speed};
pub use argument::{Argument, ParameterKind};
pub use call::{Call, Preparation};
pub use census::{CensusEntry, Lifespan, SearchResult};
pub use colour::{Direction, Paint, WithColour};
pub use declaration::{Declaration, Operation, Parameter, Role};
#[cfg(feature = "pictures")]
pub use drawing::{Graph, Plot, PlotFormat, Show};
pub use editing::{Crop, Erase, Paste, Set, Shift, Transform, Unset};
pub use listing::{BuiltIn, Patterns};
pub use loading::Load;
pub use measuring::{Bounds, CellList, Cells, Facts, Find, Info, Matches, Population};
pub use merging::Merge;
pub use rules::{RuleList, Rules};
pub use saving::{Save, ThemeName};
pub use soups::{Search, Soup};
pub use source::Source;
pub use time::{Advance, At, Edges, WithBoard, WithRule};
pub use value::{Contents, List, Record, ToValue, Value};
pub use workbench::{
    AdvanceUntil, Arrival, Circuit, Diff, Differences, Envelope, Footprint, Objects, Replace,
    Rewind,
};
#[cfg(feature = "cli")]
pub(crate) use {
    argument::{OptionField, positive},
    change::{cropped, with_pattern, within},
    declaration::Parameters,
    source::{STANDARD_INPUT, announce, open_named, read_options},
};

/// Every operation.
pub const ALL: &[&Declaration] = &[
    Load::DECLARATION,
    Patterns::DECLARATION,
    Save::DECLARATION,
    Advance::DECLARATION,
    At::DECLARATION,
    WithRule::DECLARATION,
    WithBoard::DECLARATION,
    Set::DECLARATION,
    Unset::DECLARATION,
    Paste::DECLARATION,
    Shift::DECLARATION,
    Transform::DECLARATION,
    Crop::DECLARATION,
    Erase::DECLARATION,
    WithColour::DECLARATION,
    Paint::DECLARATION,
    Population::DECLARATION,
    Bounds::DECLARATION,
    Info::DECLARATION,
    Cells::DECLARATION,
    Find::DECLARATION,
    Speed::DECLARATION,
    Identify::DECLARATION,
    Settle::DECLARATION,
    Growth::DECLARATION,
    Objects::DECLARATION,
    Circuit::DECLARATION,
    AdvanceUntil::DECLARATION,
    Rewind::DECLARATION,
    Replace::DECLARATION,
    Diff::DECLARATION,
    Envelope::DECLARATION,
    Rules::DECLARATION,
    #[cfg(feature = "pictures")]
    Show::DECLARATION,
    #[cfg(feature = "pictures")]
    Plot::DECLARATION,
    Soup::DECLARATION,
    Search::DECLARATION,
    Merge::DECLARATION,
];
