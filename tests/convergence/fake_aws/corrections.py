"""Closes the gaps between moto and AWS that the scenarios would run into.

With these in place a settled plan is wholly empty, so the suite tolerates no difference.
Each one is listed in docs/verification.md.
"""

import json
import uuid
from collections import defaultdict
from typing import Any
from unittest.mock import patch

from moto.applicationautoscaling.responses import ApplicationAutoScalingResponse
from moto.autoscaling.models import FakeScalingPolicy
from moto.autoscaling.responses import AutoScalingResponse
from moto.core.responses import ActionResult
from moto.ec2.models.launch_templates import LaunchTemplateVersion
from moto.ec2.responses.instances import InstanceResponse
from moto.ec2.responses.settings import Settings
from moto.rds.models import DBCluster

ROOT_DEVICE = "/dev/sda1"
IMAGE_VOLUME_SIZE = 8


def replace(owner: type, name: str, method: object) -> None:
    patch.object(owner, name, method, create=True).start()


def describe_policies_as_sent() -> None:
    construct = FakeScalingPolicy.__init__

    def construct_as_sent(policy: Any, *args: Any, **sent: Any) -> None:
        construct(policy, *args, **sent)
        policy.enabled = True
        policy.cooldown = sent["cooldown"]
        policy.predictive_scaling_configuration = (
            sent["predictive_scaling_configuration"] or None
        )

    replace(FakeScalingPolicy, "__init__", construct_as_sent)


def take_root_volume_from_image() -> None:
    parse = InstanceResponse._parse_block_device_mapping

    def parse_with_root(response: InstanceResponse) -> list[dict[str, Any]]:
        devices = response._get_param("BlockDeviceMappings", [])
        if devices and all(device["DeviceName"] != ROOT_DEVICE for device in devices):
            devices.insert(0, {"DeviceName": ROOT_DEVICE})
        for device in devices:
            if device["DeviceName"] == ROOT_DEVICE:
                device.setdefault("Ebs", {}).setdefault("VolumeSize", IMAGE_VOLUME_SIZE)
        return parse(response)

    replace(InstanceResponse, "_parse_block_device_mapping", parse_with_root)


def describe_launch_templates_as_sent() -> None:
    """moto copies a template's own tags into its data, and trips over empty user data."""
    construct = LaunchTemplateVersion.__init__

    def construct_as_sent(version: Any, *args: Any, **kwargs: Any) -> None:
        construct(version, *args, **kwargs)
        version.data["UserData"] = version.data.get("UserData") or None
        version.data["TagSpecifications"] = [
            tags
            for tags in version.data.get("TagSpecifications", [])
            if tags["ResourceType"] != "launch-template"
        ]

    replace(LaunchTemplateVersion, "__init__", construct_as_sent)


def record_instance_refreshes() -> None:
    """Accepts a refresh and lists it afterwards. No instance is replaced."""
    refreshes: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)

    def of_group(response: AutoScalingResponse) -> list[dict[str, Any]]:
        group = response._get_param("AutoScalingGroupName")
        return refreshes[response.current_account, group]

    def start(response: AutoScalingResponse) -> ActionResult:
        identity = {"InstanceRefreshId": str(uuid.uuid4())}
        preferences = response._get_param("Preferences")
        of_group(response).append(
            {**identity, "Status": "Successful", "Preferences": preferences}
        )
        return ActionResult(identity)

    def describe(response: AutoScalingResponse) -> ActionResult:
        return ActionResult({"InstanceRefreshes": of_group(response)})

    replace(AutoScalingResponse, "start_instance_refresh", start)
    replace(AutoScalingResponse, "describe_instance_refreshes", describe)


def list_no_tags_on_scalable_targets() -> None:
    def list_tags(_: ApplicationAutoScalingResponse) -> str:
        return json.dumps({"Tags": {}})

    replace(ApplicationAutoScalingResponse, "list_tags_for_resource", list_tags)


def describe_scaling_only_if_it_is_set() -> None:
    describe = vars(DBCluster)["scaling_configuration_info"].fget

    def describe_if_set(cluster: DBCluster) -> object:
        return describe(cluster) if cluster.scaling_configuration else None

    replace(DBCluster, "scaling_configuration_info", property(describe_if_set))


def name_the_default_ebs_key() -> None:
    def get_key(_: Settings) -> ActionResult:
        return ActionResult({"KmsKeyId": "alias/aws/ebs"})

    replace(Settings, "get_ebs_default_kms_key_id", get_key)


def install() -> None:
    describe_policies_as_sent()
    take_root_volume_from_image()
    describe_launch_templates_as_sent()
    record_instance_refreshes()
    list_no_tags_on_scalable_targets()
    describe_scaling_only_if_it_is_set()
    name_the_default_ebs_key()
