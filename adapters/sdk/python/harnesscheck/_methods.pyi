# Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.
# mypy: disable-error-code=performance-limit
from collections.abc import Awaitable, Callable
from typing import Literal, TypeAlias, TypeVar, overload

from .protocol import acx, harness, kapso, loop

_P = TypeVar("_P")
_R = TypeVar("_R")
Handler: TypeAlias = Callable[[_P], _R | Awaitable[_R]]
Decorator: TypeAlias = Callable[[Handler[_P, _R]], Handler[_P, _R]]

class Methods:
    @overload
    def on(
        self, method: Literal["acx/add_rule"]
    ) -> Decorator[acx.AddRuleParams, acx.AddRuleResult]: ...
    @overload
    def on(
        self, method: Literal["acx/build_index"]
    ) -> Decorator[acx.BuildIndexParams, acx.BuildIndexResult]: ...
    @overload
    def on(
        self, method: Literal["acx/build_site"]
    ) -> Decorator[acx.BuildSiteParams, acx.BuildSiteResult]: ...
    @overload
    def on(
        self, method: Literal["acx/check_document"]
    ) -> Decorator[acx.CheckDocumentParams, acx.CheckDocumentResult]: ...
    @overload
    def on(
        self, method: Literal["acx/compare_registries"]
    ) -> Decorator[acx.CompareRegistriesParams, acx.CompareRegistriesResult]: ...
    @overload
    def on(self, method: Literal["acx/embed"]) -> Decorator[acx.EmbedParams, acx.EmbedResult]: ...
    @overload
    def on(
        self, method: Literal["acx/evaluate"]
    ) -> Decorator[acx.EvaluateParams, acx.EvaluateResult]: ...
    @overload
    def on(
        self, method: Literal["acx/export"]
    ) -> Decorator[acx.ExportParams, acx.ExportResult]: ...
    @overload
    def on(
        self, method: Literal["acx/fingerprint_codebase"]
    ) -> Decorator[acx.FingerprintCodebaseParams, acx.FingerprintCodebaseResult]: ...
    @overload
    def on(
        self, method: Literal["acx/fingerprint_record"]
    ) -> Decorator[acx.FingerprintRecordParams, acx.FingerprintRecordResult]: ...
    @overload
    def on(
        self, method: Literal["acx/handshake"]
    ) -> Decorator[acx.HandshakeParams, acx.HandshakeResult]: ...
    @overload
    def on(
        self, method: Literal["acx/import"]
    ) -> Decorator[acx.ImportParams, acx.ImportResult]: ...
    @overload
    def on(
        self, method: Literal["acx/install_skills"]
    ) -> Decorator[acx.InstallSkillsParams, acx.InstallSkillsResult]: ...
    @overload
    def on(self, method: Literal["acx/learn"]) -> Decorator[acx.LearnParams, acx.LearnResult]: ...
    @overload
    def on(
        self, method: Literal["acx/make_card"]
    ) -> Decorator[acx.MakeCardParams, acx.MakeCardResult]: ...
    @overload
    def on(self, method: Literal["acx/merge"]) -> Decorator[acx.MergeParams, acx.MergeResult]: ...
    @overload
    def on(
        self, method: Literal["acx/prove_level"]
    ) -> Decorator[acx.ProveLevelParams, acx.ProveLevelResult]: ...
    @overload
    def on(
        self, method: Literal["acx/prove_namespace"]
    ) -> Decorator[acx.ProveNamespaceParams, acx.ProveNamespaceResult]: ...
    @overload
    def on(
        self, method: Literal["acx/read_registry"]
    ) -> Decorator[acx.ReadRegistryParams, acx.ReadRegistryResult]: ...
    @overload
    def on(
        self, method: Literal["acx/reindex"]
    ) -> Decorator[acx.ReindexParams, acx.ReindexResult]: ...
    @overload
    def on(self, method: Literal["acx/remix"]) -> Decorator[acx.RemixParams, acx.RemixResult]: ...
    @overload
    def on(self, method: Literal["acx/route"]) -> Decorator[acx.RouteParams, acx.RouteResult]: ...
    @overload
    def on(self, method: Literal["acx/run"]) -> Decorator[acx.RunParams, acx.RunResult]: ...
    @overload
    def on(
        self, method: Literal["acx/sign_document"]
    ) -> Decorator[acx.SignDocumentParams, acx.SignDocumentResult]: ...
    @overload
    def on(self, method: Literal["acx/staff"]) -> Decorator[acx.StaffParams, acx.StaffResult]: ...
    @overload
    def on(self, method: Literal["acx/strip"]) -> Decorator[acx.StripParams, acx.StripResult]: ...
    @overload
    def on(
        self, method: Literal["acx/verify"]
    ) -> Decorator[acx.VerifyParams, acx.VerifyResult]: ...
    @overload
    def on(
        self, method: Literal["acx/verify_image"]
    ) -> Decorator[acx.VerifyImageParams, acx.VerifyImageResult]: ...
    @overload
    def on(self, method: Literal["acx/walk"]) -> Decorator[acx.WalkParams, acx.WalkResult]: ...
    @overload
    def on(
        self, method: Literal["acx/write_image"]
    ) -> Decorator[acx.WriteImageParams, acx.WriteImageResult]: ...
    @overload
    def on(
        self, method: Literal["harness/approve"]
    ) -> Decorator[harness.ApproveParams, harness.ApproveResult | None]: ...
    @overload
    def on(
        self, method: Literal["harness/audit"]
    ) -> Decorator[harness.AuditParams, harness.AuditResult | None]: ...
    @overload
    def on(
        self, method: Literal["harness/authorize"]
    ) -> Decorator[harness.AuthorizeParams, harness.AuthorizeResult | None]: ...
    @overload
    def on(
        self, method: Literal["harness/await"]
    ) -> Decorator[harness.AwaitParams, harness.AwaitResult]: ...
    @overload
    def on(
        self, method: Literal["harness/binding"]
    ) -> Decorator[harness.BindingParams, harness.BindingResult | None]: ...
    @overload
    def on(
        self, method: Literal["harness/cancel"]
    ) -> Decorator[harness.CancelParams, harness.CancelResult | None]: ...
    @overload
    def on(
        self, method: Literal["harness/close"]
    ) -> Decorator[harness.CloseParams, harness.CloseResult | None]: ...
    @overload
    def on(
        self, method: Literal["harness/complete"]
    ) -> Decorator[harness.CompleteParams, harness.CompleteResult]: ...
    @overload
    def on(
        self, method: Literal["harness/configure"]
    ) -> Decorator[harness.ConfigureParams, harness.ConfigureResult | None]: ...
    @overload
    def on(
        self, method: Literal["harness/install"]
    ) -> Decorator[harness.InstallParams, harness.InstallResult]: ...
    @overload
    def on(
        self, method: Literal["harness/invalidate"]
    ) -> Decorator[harness.InvalidateParams, harness.InvalidateResult]: ...
    @overload
    def on(
        self, method: Literal["harness/list"]
    ) -> Decorator[harness.ListParams, harness.ListResult]: ...
    @overload
    def on(
        self, method: Literal["harness/mind"]
    ) -> Decorator[harness.MindParams, harness.MindResult]: ...
    @overload
    def on(
        self, method: Literal["harness/records"]
    ) -> Decorator[harness.RecordsParams, harness.RecordsResult]: ...
    @overload
    def on(
        self, method: Literal["harness/recover"]
    ) -> Decorator[harness.RecoverParams, harness.RecoverResult | None]: ...
    @overload
    def on(
        self, method: Literal["harness/set_default"]
    ) -> Decorator[harness.SetDefaultParams, harness.SetDefaultResult]: ...
    @overload
    def on(
        self, method: Literal["harness/start"]
    ) -> Decorator[harness.StartParams, harness.StartResult]: ...
    @overload
    def on(
        self, method: Literal["harness/verify"]
    ) -> Decorator[harness.VerifyParams, harness.VerifyResult]: ...
    @overload
    def on(
        self, method: Literal["kapso/attempt"]
    ) -> Decorator[kapso.AttemptParams, kapso.AttemptResult | None]: ...
    @overload
    def on(
        self, method: Literal["kapso/build"]
    ) -> Decorator[kapso.BuildParams, kapso.BuildResult | None]: ...
    @overload
    def on(
        self, method: Literal["kapso/check"]
    ) -> Decorator[kapso.CheckParams, kapso.CheckResult]: ...
    @overload
    def on(
        self, method: Literal["kapso/deliver"]
    ) -> Decorator[kapso.DeliverParams, kapso.DeliverResult | None]: ...
    @overload
    def on(
        self, method: Literal["kapso/deploy"]
    ) -> Decorator[kapso.DeployParams, kapso.DeployResult | None]: ...
    @overload
    def on(
        self, method: Literal["kapso/learn"]
    ) -> Decorator[kapso.LearnParams, kapso.LearnResult | None]: ...
    @overload
    def on(
        self, method: Literal["kapso/load"]
    ) -> Decorator[kapso.LoadParams, kapso.LoadResult | None]: ...
    @overload
    def on(
        self, method: Literal["kapso/resume"]
    ) -> Decorator[kapso.ResumeParams, kapso.ResumeResult | None]: ...
    @overload
    def on(
        self, method: Literal["kapso/session"]
    ) -> Decorator[kapso.SessionParams, kapso.SessionResult | None]: ...
    @overload
    def on(
        self, method: Literal["kapso/update"]
    ) -> Decorator[kapso.UpdateParams, kapso.UpdateResult | None]: ...
    @overload
    def on(
        self, method: Literal["loop/await"]
    ) -> Decorator[loop.AwaitParams, loop.AwaitResult]: ...
    @overload
    def on(
        self, method: Literal["loop/close"]
    ) -> Decorator[loop.CloseParams, loop.CloseResult | None]: ...
    @overload
    def on(
        self, method: Literal["loop/configure"]
    ) -> Decorator[loop.ConfigureParams, loop.ConfigureResult | None]: ...
    @overload
    def on(
        self, method: Literal["loop/ledger"]
    ) -> Decorator[loop.LedgerParams, loop.LedgerResult]: ...
    @overload
    def on(
        self, method: Literal["loop/pause"]
    ) -> Decorator[loop.PauseParams, loop.PauseResult | None]: ...
    @overload
    def on(
        self, method: Literal["loop/resume"]
    ) -> Decorator[loop.ResumeParams, loop.ResumeResult | None]: ...
    @overload
    def on(
        self, method: Literal["loop/start"]
    ) -> Decorator[loop.StartParams, loop.StartResult]: ...
    @overload
    def poll(
        self, method: Literal["harness/await"]
    ) -> Decorator[harness.AwaitParams, harness.AwaitResult]: ...
    @overload
    def poll(
        self, method: Literal["loop/await"]
    ) -> Decorator[loop.AwaitParams, loop.AwaitResult]: ...
