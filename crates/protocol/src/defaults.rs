//! Keeps default values out of stored JSON.

/// For `skip_serializing_if`: leaves out a field that holds its default.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
