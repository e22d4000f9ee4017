//! A log to try the command on.

use super::builder::Builder;
use super::keys::KeyType;
use super::requests::Log;
use crate::random::Rng;

const REQUESTS: u32 = 20_000;
const KEYS: u32 = 1000;

impl Log {
    /// 20,000 generated requests for values of 16 to 400 bytes, a few of them much in demand.
    pub fn synthetic() -> Self {
        let mut rng = Rng::new(1);
        let lens: Vec<u32> = (0..KEYS).map(|_| 16 + rng.below(193) + rng.below(193)).collect();
        let mut builder = Builder::new(None);
        for _ in 0..REQUESTS {
            // Even in its logarithm, which is Zipf's law.
            let key = libm::pow(KEYS.into(), rng.between(0.0, 1.0)) as usize - 1;
            builder
                .request(key.to_string().as_bytes(), lens[key])
                .expect("it is within the limits");
        }
        Self { is_synthetic: true, ..builder.finish("Synthetic log", KeyType::fit) }
    }
}
