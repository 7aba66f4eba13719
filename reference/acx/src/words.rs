//! Looking at eight bytes at a time. A release build is optimised for size, so the compiler does not do that itself.

const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// Whether a byte of `text` is below 0x20.
pub(crate) fn has_a_control(text: &str) -> bool {
    let (words, rest) = text.as_bytes().as_chunks();
    let mut borrows = 0;
    for word in words {
        let word = u64::from_ne_bytes(*word);
        borrows |= word.wrapping_sub(0x20 * ONES) & !word;
    }
    borrows & (0x80 * ONES) != 0 || rest.iter().any(|byte| *byte < 0x20)
}

/// `text` with the bit 0x20 set in each byte, which makes a letter lower case.
pub(crate) fn with_case_bit(text: &[u8]) -> Vec<u8> {
    let mut copy = text.to_vec();
    let (words, rest) = copy.as_chunks_mut();
    for word in words {
        *word = (u64::from_ne_bytes(*word) | (0x20 * ONES)).to_ne_bytes();
    }
    rest.iter_mut().for_each(|byte| *byte |= 0x20);
    copy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_is_found_in_every_place_and_nothing_else_is() {
        for code in 0..=0x100 {
            let sign = char::from_u32(code).unwrap();
            for at in 0..20 {
                let text = format!("{}{sign}{}", " ".repeat(at), "é!".repeat(3));
                assert_eq!(has_a_control(&text), code < 0x20, "{text:?}");
            }
        }
    }
}
