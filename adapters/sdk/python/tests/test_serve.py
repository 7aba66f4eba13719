import os

import pytest

ECHO = "adapter.on('echo')(lambda params: params)"
SYNC_AND_ASYNC = pytest.mark.parametrize("define", ["def", "async def"])


def test_initialize_gives_the_claims(start):
    process = start(options="revision='abc', environment={'storage': 'files'}, kill={'pids': []}")
    assert process.ask("initialize", protocol_version=2)["result"] == {
        "protocol_version": 1,
        "implementation": {"name": "mine", "version": "1.2", "revision": "abc"},
        "families": {"loop": {}},
        "environment": {"storage": "files"},
        "kill": {"pids": []},
    }


@SYNC_AND_ASYNC
def test_a_handler_gives_a_result_or_nothing(start, define):
    process = start(f"""
        @adapter.on('echo')
        {define} echo(params): return params.get('value')
    """)
    assert process.ask("echo", value={"a": [1]}) == {"result": {"a": [1]}}
    assert process.ask("echo") == {"result": {}}
    assert process.send(b'{"id": "a", "method": "echo"}')["result"] == {}


def test_a_method_has_only_one_handler(start):
    process = start(f"{ECHO}\n{ECHO}")
    assert process.child.wait() == 1
    assert "echo has a handler already" in process.log.read_text()


@SYNC_AND_ASYNC
def test_unsupported_and_a_missing_handler_skip_the_case(start, define):
    process = start(f"""
        @adapter.on('pause')
        {define} pause(_): raise Unsupported('it cannot pause')
    """)
    assert process.ask("pause") == {"error": {"code": -32601, "message": "it cannot pause"}}
    assert process.ask("other")["error"]["code"] == -32601
    assert process.finish() == ""


@SYNC_AND_ASYNC
def test_an_exception_is_an_error_and_the_adapter_goes_on(start, define):
    process = start(f"""
        from asyncio import CancelledError
        @adapter.on('fail')
        {define} fail(params): raise eval(params['kind'])('no luck')
    """)
    for kind in ["SystemExit", "CancelledError", "NotImplementedError", "ValueError"]:
        error = process.ask("fail", kind=kind)["error"]
        assert error["code"] == -32603
        assert error["message"].startswith(kind)
    assert error["message"] == "ValueError: no luck"
    assert "in fail" in process.finish()


def test_a_result_that_json_cannot_hold_is_an_error(start):
    process = start("adapter.on('give')(lambda params: {'value': [eval(params['source'])]})")
    for source in ["float('nan')", "float('-inf')", "{1}", "b''"]:
        assert process.ask("give", source=source)["error"]["code"] == -32603


def test_a_lone_surrogate_is_replaced(start):
    process = start(r"""
        adapter.on('give')(lambda _: {'key\udc80': 'a\ud800b', 'pair': '\ud83d\ude00'})
        @adapter.on('fail')
        def fail(_): raise OSError('\udc80')
    """)
    assert process.ask("give")["result"] == {"key\ufffd": "a\ufffdb", "pair": "\U0001f600"}
    assert process.ask("fail")["error"]["message"] == "OSError: \ufffd"


def test_only_a_line_feed_ends_a_line(start):
    text = "a\u2028b\u2029c\x85d\r\n\U0001f600"
    assert start(ECHO).ask("echo", text=text) == {"result": {"text": text}}


def test_a_line_may_have_16_mib(start):
    text = "\u20ac" * ((16 * 2**20 - 100) // 3)
    is_whole = start(ECHO).ask("echo", text=text) == {"result": {"text": text}}
    assert is_whole


def test_a_bad_line_is_an_error_and_the_adapter_goes_on(start):
    process = start(ECHO)
    for line, code in [
        (b"{", -32700),
        (b"\xff", -32700),
        (b"[" * 100_000, -32700),
        (b"null", -32600),
        (b"[]", -32600),
        (b'{"id": 1, "method": 2}', -32600),
        (b'{"method": "echo"}', -32600),
        (b'{"id": 1e999, "method": "echo"}', -32600),
    ]:
        response = process.send(line)
        assert (response["id"], response["error"]["code"]) == (None, code)
    assert process.send(b'\n \r\n{"id": 1, "method": "echo"}\r')["result"] == {}


def test_a_task_goes_on_between_requests(start, tmp_path):
    process = start("""
        import asyncio
        tasks = []
        async def work(path):
            await asyncio.sleep(0.01)
            with open(path, 'w') as pipe: pipe.write('worked')
            return {'done': True}
        @adapter.on('start')
        async def begin(params): tasks.append(asyncio.create_task(work(params['path'])))
        @adapter.on('join')
        async def join(_): return await tasks[0]
    """)
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    process.ask("start", path=str(pipe))
    assert pipe.read_text() == "worked"
    assert process.ask("join") == {"result": {"done": True}}


def test_a_sync_handler_may_call_asyncio_run(start):
    process = start("""
        import asyncio
        adapter.on('async')(lambda params: asyncio.sleep(0, params))
        adapter.on('sync')(lambda params: asyncio.run(asyncio.sleep(0, params)))
    """)
    for method in ["sync", "async", "sync"]:
        assert process.ask(method, a=1) == {"result": {"a": 1}}


def test_sync_handlers_do_not_pay_for_asyncio_or_the_types(start):
    process = start("import sys; adapter.on('modules')(lambda _: {'names': [*sys.modules]})")
    assert not {"asyncio", "harnesscheck.protocol"} & {*process.ask("modules")["result"]["names"]}


@SYNC_AND_ASYNC
def test_poll_asks_until_the_state_changes_or_the_time_is_up(start, define):
    process = start(f"""
        import itertools
        counter = itertools.count(1)
        @adapter.poll('await')
        {define} status(_):
            calls = next(counter)
            return {{'state': 'completed' if calls == 5 else 'running', 'calls': calls}}
    """)
    assert process.ask("await", timeout_ms=0)["result"] == {"state": "running", "calls": 1}
    assert process.ask("await", timeout_ms=10**6)["result"] == {"state": "completed", "calls": 5}
    assert process.ask("await", timeout_ms=5)["result"]["state"] == "running"


def test_cleanup_runs_when_stdin_closes(start):
    process = start("import atexit; atexit.register(print, 'at exit')", after="print('served')")
    assert process.finish() == "served\nat exit\n"


def test_work_in_progress_does_not_keep_the_process(start):
    process = start("""
        import asyncio, threading
        tasks = []
        @adapter.on('start')
        async def begin(_):
            tasks.append(asyncio.create_task(asyncio.to_thread(threading.Event().wait)))
            await asyncio.sleep(0)
    """)
    process.ask("start")
    process.finish()


@pytest.mark.parametrize(
    "statement",
    [
        "print('noise')",
        "sys.__stdout__.buffer.write(b'noise')",
        "ctypes.CDLL(None).write(1, b'noise', 5)",
        "ctypes.CDLL(None).puts(b'noise')",
        "subprocess.run(['echo', 'noise'])",
        "os.system('echo noise')",
    ],
)
def test_other_output_goes_to_stderr(start, statement):
    process = start(f"""
        import ctypes, os, subprocess, sys
        {statement}
        @adapter.on('write')
        def write(_): {statement}
    """)
    assert process.ask("write") == {"result": {}}
    assert process.finish().count("noise") == 2


def test_a_print_before_the_import_goes_to_stderr(start):
    process = start(before="print('early')")
    assert "result" in process.ask("initialize")
    assert process.finish() == "early\n"


def test_a_print_is_not_lost_in_a_kill(start):
    process = start("adapter.on('write')(lambda _: print('noise'))")
    process.ask("write")
    assert process.log.read_text() == "noise\n"


def test_other_readers_find_stdin_empty(start):
    process = start("""
        import subprocess, sys
        @adapter.on('read')
        def read(_): return {'own': sys.stdin.read(), 'child': subprocess.getoutput('cat')}
    """)
    assert process.ask("read") == {"result": {"own": "", "child": ""}}
    assert "result" in process.ask("initialize")
