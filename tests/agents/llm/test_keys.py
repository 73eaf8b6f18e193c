"""Where a key goes. Every server and proxy here is a mock on loopback, and other hosts are only named."""

import pickle
import traceback

import pytest

from citadels_agents.llm.keys import Address, key_for
from citadels_agents.remote import ServiceError
from tests.agents.llm.mock_server import GOLD, KEY, MockServer, act, bot_for, completion, failure

pytestmark = pytest.mark.integration

ACCOUNT = {
    "OPENAI_API_KEY": KEY,
    "OPENAI_ADMIN_KEY": "secret-admin",
    "OPENAI_ORG_ID": "secret-organisation",
    "OPENAI_PROJECT_ID": "secret-project",
    "OPENAI_CUSTOM_HEADERS": "X-Team: secret-team",
}


@pytest.fixture
def account(server, monkeypatch):
    for name, value in ACCOUNT.items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize(
    ("home", "url", "is_sent"),
    [
        ("", "https://api.openai.com/v1", True),
        ("", "https://API.openai.com:443/v1/chat/completions", True),
        ("", "http://api.openai.com/v1", False),
        ("", "https://api.openai.com:8443/v1", False),
        ("", "https://api.openai.com.example/v1", False),
        ("", "https://models.example/api.openai.com/v1", False),
        ("", "http://127.0.0.1:8080/v1", False),
        ("https://models.example/v1/", "https://models.example/v1", True),
        ("https://models.example/v1", "https://api.openai.com/v1", False),
        ("https://models.example/ann", "https://models.example/anna/v1", False),
        ("https://models.example/ann", "https://models.example/ann/../ben/v1", False),
        ("http://models.example/v1", "http://models.example/v1", False),
        ("http://localhost:8080", "http://localhost:8080/v1", True),
        ("http://[::1]:8080", "http://[::1]:8080/v1", True),
        ("http://localhost:8080", "http://localhost:8081/v1", False),
    ],
)
def test_a_key_is_for_the_server_that_the_environment_names(account, monkeypatch, home, url, is_sent):
    monkeypatch.setenv("OPENAI_BASE_URL", home)
    assert key_for(Address.read(url, "base_url"), "OPENAI_API_KEY") == (KEY if is_sent else "")


def test_a_server_that_only_a_config_names_gets_nothing_of_the_account(server, account, view, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: secret-team\nAuthorization: Bearer secret-header")
    act(bot_for(server), view)
    act(bot_for(server, api_key_env="OPENAI_API_KEY"), view)
    assert server.keys == ["none", "none"]
    assert "secret" not in "".join(map(str, server.headers))


def test_the_accounts_own_server_gets_its_key_and_headers(server, account, view, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    act(bot_for(server), view)
    (headers,) = server.headers
    assert (server.keys, headers["OpenAI-Project"], headers["X-Team"]) == ([KEY], "secret-project", "secret-team")


def test_a_config_cannot_send_a_variable_by_naming_it(server, monkeypatch):
    monkeypatch.setenv("CLOUD_TOKEN", KEY)
    with pytest.raises(ValueError, match="set the environment variable CLOUD_TOKEN_BASE_URL") as caught:
        bot_for(server, api_key_env="CLOUD_TOKEN")
    assert KEY not in str(caught.value)
    monkeypatch.setenv("CLOUD_TOKEN_BASE_URL", "http://models.example")
    with pytest.raises(ValueError, match="not sent unencrypted"):
        bot_for(server, api_key_env="CLOUD_TOKEN", base_url="http://models.example/v1")


def test_a_key_goes_to_its_server_and_is_in_no_reply_or_message(server, account, view, monkeypatch):
    mine = "sk-mine-0123456789"
    monkeypatch.setenv("MY_API_KEY", f" {mine}\r\n")
    monkeypatch.setenv("MY_BASE_URL", server.url)
    server.key, server.script = mine, [completion(f"{mine}\nAction: gather gold"), failure(400, f"Bad: {mine}")]
    bot = bot_for(server, api_key_env="MY_API_KEY")
    act(bot, view)
    assert server.keys == [mine] and "secret" not in str(server.headers[0])
    assert mine.encode() not in pickle.dumps(bot)
    with pytest.raises(ServiceError, match=r"Bad: \[key\]"):
        act(bot, view)


def test_neither_a_proxy_nor_a_redirect_takes_a_request_off_loopback(server, account, view, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with MockServer() as other:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        server.script = [GOLD, (307, f"{other.url}/chat/completions")]
        assert act(bot_for(server), view) == "gather gold"
        with pytest.raises(ServiceError, match=f"redirects to {other.url}"):
            act(bot_for(server), view)
    assert (server.keys, other.requests) == ([KEY, KEY], [])


def test_a_wrong_or_missing_key_is_reported_at_once_and_not_shown(server, account, view, monkeypatch):
    server.key = "another"
    with pytest.raises(ServiceError, match=r"wants a key: set OPENAI_API_KEY.*OPENAI_BASE_URL"):
        act(bot_for(server), view)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(ServiceError, match="refused the key in OPENAI_API_KEY") as caught:
        act(bot_for(server), view)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert len(server.requests) == 2
