//! Holds that end by themselves.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use crate::cache::slot::Packed;
use crate::cache::{CacheInner, Call, Config, EntryError, Key, Observer, Storage};
use crate::link::Link;

/// # Several values at once
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// Opens a scope, in which values can be held, and then read together. The holds end when the
    /// outermost scope is dropped, which takes one pass over the entries.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// let mut cache = FixedCache::<char, 16, 4>::new();
    /// let mut line = cache.scope();
    /// let mut glyphs = Vec::new();
    /// for letter in "abba".chars() {
    ///     line.get_or_insert_with(letter, 4, |bitmap| Ok::<_, EntryError>(bitmap.fill(letter as u8)))?;
    ///     glyphs.push(line.hold(&letter)?);
    /// }
    /// let bitmaps: Vec<&[u8]> = glyphs.iter().map(|&glyph| line.value(glyph)).collect();
    /// assert_eq!(bitmaps, [b"aaaa", b"bbbb", b"bbbb", b"aaaa"]);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn scope(&mut self) -> Scope<'_, S, C, O> {
        let is_outermost = !core::mem::replace(&mut self.books.entries.is_in_scope, true);
        Scope { cache: self, is_outermost }
    }

    /// Ends a scope that was forgotten, for a language that has no destructors.
    #[doc(hidden)]
    pub fn end_scope(&mut self) {
        self.store().end_scope();
        self.observer.on_call(None, Call::EndScope);
    }
}

/// A cache that can hold values until this is dropped. It has all the cache's methods too.
/// [`CacheInner::scope`] has an example.
pub struct Scope<'a, S: Storage, C: Config, O: Observer<S::Key>> {
    cache: &'a mut CacheInner<S, C, O>,
    is_outermost: bool,
}

/// A value that a [`Scope`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Held<'a> {
    entry: Link,
    /// While this lives, no later scope can be opened, in which the slot might hold another value.
    scope: PhantomData<&'a ()>,
}

impl<'a, S: Storage, C: Config, O: Observer<S::Key>> Scope<'a, S, C, O> {
    /// Keeps the value of `key` readable until the scope ends, even if its entry is removed or
    /// replaced. Unlike a lock, a hold lets it move. This is no use of it.
    ///
    /// # Errors
    /// If there is no entry.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// let mut scope = cache.scope();
    /// let one = scope.hold(&1)?;
    /// scope.clear();
    /// assert_eq!((scope.value(one), scope.peek(&1)), (&b"one"[..], None));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn hold(&mut self, key: &S::Key) -> Result<Held<'a>, EntryError> {
        let entry = self.cache.find(key, key.digest());
        self.cache.observer.on_call(Some(key), Call::Hold);
        let entry = entry.some().ok_or(EntryError::Absent)?;
        self.cache.store().blocks.update(entry, |slot| slot.write(C::Slot::HELD, 1));
        Ok(Held { entry, scope: PhantomData })
    }

    /// A held value. [`hold`](Self::hold) has an example.
    pub fn value(&self, held: Held<'a>) -> &[u8] {
        self.entry(held).0
    }

    /// A held value, with its metadata.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// cellcity_arena::config! { struct WithWidth { meta: u8 } }
    /// let mut cache = FixedCache::<char, 16, 4, WithWidth>::new();
    /// cache.insert('m', b"bitmap")?;
    /// cache.set_meta(&'m', 9)?;
    /// let mut scope = cache.scope();
    /// let glyph = scope.hold(&'m')?;
    /// assert_eq!(scope.entry(glyph), (&b"bitmap"[..], 9));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn entry(&self, Held { entry, .. }: Held<'a>) -> (&[u8], C::Meta) {
        let table = self.cache.table();
        match table.slots.get(entry.position()).is_some_and(|slot| slot.has(C::Slot::HELD)) {
            true => (table.value(entry), self.cache.meta_of(entry)),
            // It is another cache's.
            false => (&[], bytemuck::zeroed()),
        }
    }
}

impl<S: Storage, C: Config, O: Observer<S::Key>> Drop for Scope<'_, S, C, O> {
    fn drop(&mut self) {
        if self.is_outermost {
            self.cache.end_scope();
        }
    }
}

impl<S: Storage, C: Config, O: Observer<S::Key>> Deref for Scope<'_, S, C, O> {
    type Target = CacheInner<S, C, O>;

    fn deref(&self) -> &Self::Target {
        self.cache
    }
}

impl<S: Storage, C: Config, O: Observer<S::Key>> DerefMut for Scope<'_, S, C, O> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.cache
    }
}

impl<S: Storage, C: Config, O: Observer<S::Key>> fmt::Debug for Scope<'_, S, C, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scope").field(&self.cache).finish()
    }
}
