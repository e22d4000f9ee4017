//! Looking values up.

use bytemuck::Pod;

use crate::cache::slot::{Packed, States};
use crate::cache::storage::Memory;
use crate::cache::{CacheInner, Call, Config, EntryError, Key, Observer, Parts, Storage};
use crate::link::Link;

/// # Reading
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// The value for `key`. This counts as a use.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// assert_eq!(cache.get(&1), Some(&b"one"[..]));
    /// assert_eq!(cache.get(&2), None);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn get(&mut self, key: &S::Key) -> Option<&[u8]> {
        self.get_mut(key).map(|bytes| &*bytes)
    }

    /// The value for `key`, to write. This counts as a use. For a change that must be written back,
    /// call [`mark_dirty`](Self::mark_dirty).
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.get_mut(&1).unwrap().make_ascii_uppercase();
    /// assert_eq!(cache.get(&1), Some(&b"ONE"[..]));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn get_mut(&mut self, key: &S::Key) -> Option<&mut [u8]> {
        self.get_entry(key).map(|(value, _)| value)
    }

    /// Like [`get_mut`](Self::get_mut), with the entry's metadata.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// cellcity_arena::config! { struct WithWidth { meta: u8 } }
    /// let mut cache = FixedCache::<char, 16, 4, WithWidth>::new();
    /// cache.insert('m', b"bitmap")?;
    /// cache.set_meta(&'m', 9)?;
    /// let (bitmap, width) = cache.get_entry(&'m').unwrap();
    /// assert_eq!((bitmap.len(), width), (6, 9));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn get_entry(&mut self, key: &S::Key) -> Option<(&mut [u8], C::Meta)> {
        let entry = self.find(key, key.digest());
        self.count_look_up(key, entry);
        let len = entry.some().map(|entry| self.table().span(entry).len());
        self.observer.on_call(Some(key), len.map_or(Call::Miss, Call::Hit));
        let meta = self.meta_of(entry.some()?);
        Some((self.value_mut(entry), meta))
    }

    /// The value for `key`, without telling the policy, the counters or the observer.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// assert_eq!(cache.peek(&1), Some(&b"one"[..]));
    /// assert_eq!(cache.stats().hits, 0);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn peek(&self, key: &S::Key) -> Option<&[u8]> {
        Some(self.table().value(self.find_fresh(key)?.0))
    }

    /// Like [`peek`](Self::peek), to write.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.peek_mut(&1).unwrap().reverse();
    /// assert_eq!(cache.peek(&1), Some(&b"eno"[..]));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn peek_mut(&mut self, key: &S::Key) -> Option<&mut [u8]> {
        let (entry, _) = self.find_fresh(key)?;
        Some(self.value_mut(entry))
    }

    /// The metadata for `key`. Like [`peek`](Self::peek), this is no use of it.
    /// [`config!`](crate::config) has an example.
    pub fn meta(&self, key: &S::Key) -> Option<C::Meta> {
        Some(self.meta_of(self.find_fresh(key)?.0))
    }

    /// Whether `key` has an entry. Like [`peek`](Self::peek), this is no use of it.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// assert!(cache.contains_key(&1) && !cache.contains_key(&2));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn contains_key(&self, key: &S::Key) -> bool {
        self.find_fresh(key).is_some()
    }

    /// Like [`get`](Self::get), as a slice of `T`.
    ///
    /// # Errors
    /// If there is no entry, the cache is less aligned than `T`, or the value is no whole number of `T`.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache, Lru};
    /// let mut cache = FixedCache::<u8, 16, 4, Lru, (), u16>::new();
    /// cache.insert(1, bytemuck::cast_slice(&[500u16, 600]))?;
    /// assert_eq!(cache.get_as::<u16>(&1)?, [500, 600]);
    /// assert_eq!(cache.get_as::<u32>(&1), Err(EntryError::Misaligned));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn get_as<T: Pod>(&mut self, key: &S::Key) -> Result<&[T], EntryError> {
        self.get_mut_as(key).map(|values| &*values)
    }

    /// Like [`get_mut`](Self::get_mut), as a slice of `T`.
    ///
    /// # Errors
    /// As for [`get_as`](Self::get_as).
    ///
    /// ```
    /// # use cellcity_arena::{FixedCache, Lru};
    /// let mut cache = FixedCache::<u8, 16, 4, Lru, (), u16>::new();
    /// cache.insert(1, &[0; 2])?;
    /// cache.get_mut_as::<i16>(&1)?[0] = -1;
    /// assert_eq!(cache.get(&1), Some(&[0xFF; 2][..]));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn get_mut_as<T: Pod>(&mut self, key: &S::Key) -> Result<&mut [T], EntryError> {
        // A value that is aligned by luck would not be after its next move.
        if align_of::<T>() > self.table().alignment.bytes() {
            return Err(EntryError::Misaligned);
        }
        let bytes = self.get_mut(key).ok_or(EntryError::Absent)?;
        bytemuck::try_cast_slice_mut(bytes).map_err(|_| EntryError::WrongLength)
    }

    /// Each key and value, from oldest to newest if the policy keeps a queue. This is no use of them.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.insert(2, b"two")?;
    /// assert!(cache.iter().map(|(key, _)| *key).eq([1, 2]));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (&S::Key, &[u8])> {
        let fresh = self.in_order().filter(|&(entry, slot)| self.is_fresh(entry, slot));
        fresh.filter_map(|(entry, _)| self.table().entry(entry))
    }

    /// Like [`iter`](Self::iter), to write, and in no particular order.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.iter_mut().for_each(|(key, value)| value.fill(*key));
    /// assert_eq!(cache.get(&1), Some(&[1; 3][..]));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&S::Key, &mut [u8])> {
        self.expire();
        let alignment = self.table().alignment;
        let Parts { mut bytes, slots, keys, .. } = self.memory.parts();
        let (keys, mut passed) = (&*keys, 0);
        let blocks = self.books.layout.list.iter(&*slots);
        // Blocks come by address, so each can be cut from the front of what is left.
        blocks.filter(|(_, slot)| slot.is(States::VISIBLE)).filter_map(move |(index, slot)| {
            bytes.split_off_mut(..slot.offset().checked_sub(passed)?)?;
            let block = bytes.split_off_mut(..slot.block_len())?;
            passed = slot.offset() + slot.block_len();
            let stored = Link::to(index).get(keys)?;
            let key_len = S::Key::inline_len(stored);
            let (head, value) = block.split_at_mut_checked(alignment.round_up(key_len))?;
            Some((S::Key::load(stored, head.get(..key_len)?), value))
        })
    }
}
