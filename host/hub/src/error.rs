//! Every way in which the Hub refuses or fails, each with its code and its next step.

const TELL_INDEX_HOST_HINT: &str = "Nothing was changed. Tell whoever runs the index.";

ccl_error::problems! {
    AMBIGUOUS_MODULE: AmbiguousModule, "Give the whole id.";
    API_TOO_NEW: ApiTooNew, "Update ccl. `ccl hub info ID` shows which releases this one can run.";
    CONSENT_REQUIRED: ConsentRequired, "Nothing was changed. If you agree, run the command again with `--allow` naming these.";
    DIGEST_MISMATCH: DigestMismatch, TELL_INDEX_HOST_HINT;
    DOWNLOAD_FAILED: DownloadFailed, "Check the address and the network, and run the command again.";
    DOWNLOAD_TIMEOUT: DownloadTimeout, "Run the command again. On a slow network, raise `hub.download_secs`.";
    DUPLICATE_ID: DuplicateId, "Remove your own module from user-data/modules, or give one of the two another id.";
    FEED_INVALID: FeedInvalid, "Check `release_feed` in `ccl config show`.";
    INDEX_INVALID: IndexInvalid, "Check that the source is a Hub index, which `ccl hub publish` makes.";
    INDEX_UNREACHABLE: IndexUnreachable, "Check the network, and `hub.sources` in `ccl config show`.";
    IO_ERROR: IoError, "Check the path and its permissions.";
    KEY_INVALID: KeyInvalid, "Restore the key from your backup. It must be a minisign secret key with no password.";
    MANIFEST_MISMATCH: ManifestMismatch, TELL_INDEX_HOST_HINT;
    MODULE_CHANGED: ModuleChanged, "Install it again with `ccl hub install`.";
    MODULE_NOT_FOUND: ModuleNotFound, "Run `ccl hub search`. `hub.sources` in `ccl config show` lists the indexes.";
    NOTHING_TO_ROLL_BACK: NothingToRollBack, "`ccl hub install ID@VERSION` installs any release.";
    NOT_INSTALLED: NotInstalled, "Run `ccl hub installed`.";
    OCI_ARTIFACT_INVALID: OciArtifactInvalid, "Check the reference: it must name a Wasm artifact with one `application/wasm` layer.";
    OCI_PUSH_FAILED: OciPushFailed, "Check the reference, CLAWCLAW_OCI_REGISTRY, CLAWCLAW_OCI_USERNAME and CLAWCLAW_OCI_PASSWORD.";
    PUBLISHER_CHANGED: PublisherChanged, "Nothing was changed. Only if the publisher confirms the new key, pass `--accept-key KEY`.";
    RELEASE_CHANGED: ReleaseChanged, TELL_INDEX_HOST_HINT;
    RELEASE_EXISTS: ReleaseExists, "A published release never changes. Raise `version` in ccl-module.toml, and build again.";
    RESERVED_PUBLISHER: ReservedPublisher, "`ccl/` is for the starter modules, and `local/` is never published. Use another publisher name.";
    SIGNATURE_INVALID: SignatureInvalid, "Nothing was changed. Tell the publisher, or whoever runs the index.";
    SIGNATURE_REQUIRED: SignatureRequired, "Install the signed module by its id, or build this one with another id.";
    VERSION_NOT_FOUND: VersionNotFound, "`ccl hub info ID` lists the releases.";
}

/// The innermost cause. The outer ones only say that a request failed, and may quote a URL with its
/// password.
pub(crate) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
