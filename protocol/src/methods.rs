//! Declaring the methods of the adapter protocol.

/// Names each method, and tests that its committed JSON Schema is that of its types.
macro_rules! methods {
    ($($name:literal: $params:ty => $result:ty,)*) => {
        $(impl $crate::rpc::Method for $params {
            const NAME: &'static str = $name;
            type Result = $result;
        })*

        #[test]
        fn committed_schemas_are_current() {
            $($crate::schemas::assert_current::<$params>();)*
        }
    };
}
pub(crate) use methods;
