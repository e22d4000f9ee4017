use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::Error;

/// The SHA-256 of `bytes`, in lower-case hexadecimal.
pub fn sha256_hex(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// The SHA-256 of a file of any size, as `sha256sum` prints it.
///
/// # Errors
/// If the file cannot be read.
pub fn sha256_of_file(path: &Path) -> Result<String, Error> {
    let digest = || -> io::Result<String> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = Sha256::new();
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.update(bytes);
            let len = bytes.len();
            file.consume(len);
        }
        Ok(hex(&hasher.finalize()))
    };
    digest().map_err(|cause| Error::new(path, cause))
}

/// A digest in lower-case hexadecimal.
pub fn hex(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_and_its_bytes_give_the_published_digest() {
        let million_a = "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0";
        let (bytes, file) = (vec![b'a'; 1_000_000], tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&file, &bytes).unwrap();
        assert_eq!(sha256_hex(&bytes), million_a);
        assert_eq!(sha256_of_file(file.path()).unwrap(), million_a);
    }
}
