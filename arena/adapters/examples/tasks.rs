//! Two tasks want one tile, which is downloaded once. The network is synthetic.

use cellcity_adapters::embassy::SharedCache;
use cellcity_arena::cache::Filled;
use cellcity_arena::{FillError, FixedCache};
use embassy_futures::{block_on, join::join, yield_now};
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;

static TILES: SharedCache<CriticalSectionRawMutex, FixedCache<str, 4096, 16>> =
    SharedCache::new(FixedCache::new());

/// Draws a tile, and returns its length.
async fn draw(url: &str) -> Result<usize, FillError<&'static str>> {
    let download = async |tile: &mut cellcity_arena::cache::Reservation<_>| {
        println!("downloading {url}");
        let mut len = 0;
        for packet in [&b"grass and "[..], b"a road"] {
            yield_now().await;
            tile.write(|bytes| bytes[len..][..packet.len()].copy_from_slice(packet));
            len += packet.len();
        }
        Ok(Filled::new(len))
    };
    TILES.get_or_load(url, 1024, download, |tile, ()| tile.len()).await
}

fn main() {
    let lengths = block_on(join(draw("/14/8190/5447"), draw("/14/8190/5447")));
    let stats = TILES.lock(|tiles| tiles.stats());
    assert_eq!((lengths, stats.misses, stats.hits), ((Ok(16), Ok(16)), 1, 1));
}
