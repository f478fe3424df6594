//! The `sweeplint` binary.

fn main() -> std::process::ExitCode {
    sweeplint::main()
}
