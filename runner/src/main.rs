fn main() -> std::process::ExitCode {
    harnesscheck::main()
}
