fn main() -> std::process::ExitCode {
    sloshbox::main()
}
