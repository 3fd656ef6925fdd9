"""Makes AWS calls and prints their answers as a JSON list: client.py CALLS.

CALLS is a JSON list of [region, service, operation, parameters].
"""

import json
import os
import sys

import boto3  # type: ignore[import-untyped]


def main() -> None:
    answers = []
    for region, service, operation, parameters in json.loads(sys.argv[1]):
        client = boto3.client(
            service, region_name=region, endpoint_url=os.environ["AWS_ENDPOINT_URL"]
        )
        answers.append(getattr(client, operation)(**parameters))
    json.dump(answers, sys.stdout, default=str)


if __name__ == "__main__":
    main()
