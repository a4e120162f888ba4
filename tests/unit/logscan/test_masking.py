"""The forms that a secret takes in a job's log."""

import pytest

from ansible_collections.npuops.ascend.plugins.module_utils.logscan.masking import mask_secrets

LINES = r"""
export HF_TOKEN=Hush
HF_TOKEN = Hush
access_key='a Hush'
{"apiKey": "Hush"}
--api-key Hush
['run', '--hf-token', 'Hush']
key=Hush
community=Hush
hf_Hush1234567890abcdefghij
password=a@Hush
DEVELOPER_TOKEN=Hush123456 videos_token=Hush
{'HTTP_AUTHORIZATION': 'Basic Hush'}
proxy_authorization=Hush
password=Ab'#Hush99 secret=b'$Hush'
{"ENCRYPTION_KEY": "Hush123456"}
key1=Hush key_value=Hush
token=Basic Hush --token Bearer Hush
{"password": "a Hush
DB_PASS: Hush
Authorization: Negotiate Hush
Command '['sshpass', '-p', 'Hush', 'ssh', 'n2']' returned non-zero exit status 5.
['ipmitool', '-U', 'a', '-P', 'Hush'] ["curl", "-u", "a:Hush"] ['docker', 'login', '-p', 'Hush']
MOX_SK=Hush1234567 AK=Hush9999
S3_SECRET_ACCESS_KEY=Hush123
WANDB_API_KEY: Hush123456
api_key: Hush123456
api_key='Hush'
{"sk": "Hush12345", "ak":"Hush999999"}
{"api_key":"Hush123"}
{\"password\": \"Hush123\"}
password = "my Hush phrase"
password="my Hush phrase"
password=ab;Hush
password:   Hush
DB_PWD=Hush123
DB_PASS=Hush123
密码：Hush123
密码: Hush123
口令=Hush123
X-Auth-Token: Hush123
Cookie: session=Hush123
Authorization: Token Hush123
Authorization: AWS4-HMAC-SHA256 Credential=Hush/2025, Signature=Hush
Bearer Hush1234567890abcdef
https://b.obs.example/x?AccessKeyId=Hush1&Expires=1&Signature=Hush2
https://b/x?X-Amz-Signature=Hush2&sig=Hush
https://Hush1234567890abcdef@git.example/x.git
redis://:Hush@192.0.2.1:6379
https://me:p@Hush@example.invalid/x
curl -u admin:Hush https://x
sshpass -pHush ssh x
sshpass -p 'Hush two' ssh x
docker login -u a -p Hush reg
ipmitool -I lanplus -U a -P Hush sel
--password=Hush --token Hush
Incorrect API key provided: sk-Hush1234567890abcdefghij
ghp_Hush1234567890abcdefghij123456789012
eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.Hush1234567890
-----BEGIN RSA PRIVATE KEY-----\nHush\n-----END RSA PRIVATE KEY-----
<password>Hush</password>
Namespace(hub_token='Hush', max_tokens=5, eos_token='</s>')
password: it'sHush
HushaB3/aB3/aB3/aB3/aB3/aB3/aB3/aB3/aB3/aB3/aB3/aB3/aB3/aB3/aB3/
""".strip().splitlines()


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_a_secret_is_masked(line):
    assert "Hush" in line
    assert "Hush" not in mask_secrets(line)
    assert mask_secrets(mask_secrets(line)) == mask_secrets(line)


@pytest.mark.parametrize(
    "text",
    [
        "tokenizer: llama, max_tokens: 512, max_tokens=5, eos_token='</s>', task: 3, mask=0x1, bypass=1",
        "0123abcd" * 8,
        "KeyError: 'lr'",
        "[LocalRank Key Info]userRank[1]",
        "tcp://n1:60/a",
        '{"key": "rank_id"}',
        "--use-token --steps 5",
        "graph_fusion_pass: EZ9999 inner error",
        "Error sampling next token: RuntimeError: NPU out of memory",
        "Received signal sig=11",
        "pass (token=True) or token=None",
    ],
)
def test_what_a_diagnosis_reads_stays(text):
    assert mask_secrets(text) == text


def test_what_follows_a_bearer_token_stays():
    assert mask_secrets("with Authorization: Bearer Hush failed: 403") == "with Authorization: *** failed: 403"


def test_lines_keep_their_numbers():
    text = mask_secrets("-----BEGIN PRIVATE KEY-----\nHush\n-----END PRIVATE KEY-----\nPassword:\nlast")
    assert "Hush" not in text and text.split("\n")[4] == "last"


@pytest.mark.parametrize(
    "text",
    [
        "AK=Hush {'sk': 'Hush'} mask=0x12345678",
        "key=Hush,errorCode=507011,rank[3]",
        "https://b/x?token=Hush&part=2",
        "Authorization: Hush, errno 507011 EI0002",
    ],
)
def test_only_the_secret_goes(text):
    assert mask_secrets(text) == text.replace("Hush", "***")
