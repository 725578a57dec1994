//! The live viewer and editor.
