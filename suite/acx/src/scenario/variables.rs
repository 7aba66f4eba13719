//! What a case cannot write out: keys, long or secret-shaped strings, and values known only when it runs.

use harnesscheck_corpus::Variable;

use super::keys;

pub(crate) const VARIABLES: &[Variable] = &[
    Variable::early("nothing", 0, r"\$\{\}", |_| Ok(String::new())),
    Variable::early("repeat", 2, r"\$\{repeat:([^:}]*):([^:}]*)\}", repeat),
    Variable::early("keyid", 1, r"\$\{keyid:([^:}]*)\}", |name| {
        Ok(keys::id(&name[0]))
    }),
    Variable::early("public_key", 1, r"\$\{public:([^:}]*)\}", |name| {
        Ok(keys::public_pem(&name[0]))
    }),
    Variable::early("private_key", 1, r"\$\{private:([^:}]*)\}", |name| {
        Ok(keys::private_pem(&name[0]))
    }),
    Variable::late("digest", 1, r"\$\{digest:([^:}]*)\}"),
    Variable::late("rom_hex", 0, r"\$\{rom:hex\}"),
    Variable::late("rom_checksum", 0, r"\$\{rom:checksum\}"),
    Variable::late("rom_count", 0, r"\$\{rom:count\}"),
    Variable::late("file_hex", 0, r"\$\{file:hex\}"),
    Variable::late("memory_count", 0, r"\$\{count:memory\}"),
    Variable::late("skill_count", 0, r"\$\{count:skills\}"),
    Variable::late("capability_count", 0, r"\$\{count:capabilities\}"),
    Variable::late("requirements_digest", 0, r"\$\{requirements\}"),
    Variable::late("token", 0, r"\$TOKEN"),
    // In format 1, any other `${` is a misspelling. This is last, so that it matches only those.
    Variable::early("misspelt", 1, r"\$(\{[^}]*\}?)", |text| {
        Err(format!("there is no variable ${}", text[0]))
    }),
];

fn repeat(arguments: &[String]) -> Result<String, String> {
    let (text, times) = (&arguments[0], &arguments[1]);
    let count: u16 = times.parse().map_err(|cause| format!("{times}: {cause}"))?;
    Ok(text.repeat(count.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_repeated_and_a_misspelling_is_refused() {
        assert_eq!(repeat(&["b".into(), "2".into()]).unwrap(), "bb");
        let misspelt = VARIABLES.last().unwrap().expand.unwrap();
        let refusal = misspelt(&["{rom:hx}".into()]).unwrap_err();
        assert_eq!(refusal, "there is no variable ${rom:hx}");
    }
}
