"""The hosted providers that the Model page offers. All but Claude speak Chat Completions."""

from dataclasses import dataclass

CLAUDE = "claude"
OPENAI = "openai"
GEMINI = "gemini"
OLLAMA = "ollama"


@dataclass(frozen=True)
class Provider:
    label: str
    #: Used when no address is given.
    address: str
    #: A paid service, which needs a key and whose models have large windows.
    is_service: bool = False


PROVIDERS = {
    CLAUDE: Provider("Claude", "https://api.anthropic.com", is_service=True),
    OPENAI: Provider("OpenAI", "https://api.openai.com/v1", is_service=True),
    "openrouter": Provider("OpenRouter", "https://openrouter.ai/api/v1", is_service=True),
    GEMINI: Provider(
        "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", is_service=True
    ),
    OLLAMA: Provider("Ollama", "http://localhost:11434/v1"),
    "lmstudio": Provider("LM Studio", "http://localhost:1234/v1"),
    "other": Provider("Another Chat Completions server", ""),
}
