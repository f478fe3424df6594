//! How many threads read files.

/// Each thread holds a parsed file, so a build server's hundreds would take gigabytes to save milliseconds.
const MOST_BY_DEFAULT: usize = 16;

/// A smaller machine's threads are left to start when they are first needed, which a hook often never does.
pub fn limit() {
    let is_large = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > MOST_BY_DEFAULT);
    if is_large && std::env::var_os("RAYON_NUM_THREADS").is_none() {
        let _ = rayon::ThreadPoolBuilder::new().num_threads(MOST_BY_DEFAULT).build_global();
    }
}
