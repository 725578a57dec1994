//! The `lifeleap` program.

fn main() -> std::process::ExitCode {
    lifeleap::run_program()
}
