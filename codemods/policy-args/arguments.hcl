# The arguments that each policy type takes. `defined_by` is the one that it cannot do without.
# An argument that no type lists here is taken by all of them.

policy "aws_autoscaling_policy" {
  default_type = "SimpleScaling"

  type "SimpleScaling" {
    defined_by = "scaling_adjustment"
    takes      = ["adjustment_type", "min_adjustment_magnitude", "cooldown"]
  }

  type "StepScaling" {
    defined_by = "step_adjustment"
    takes      = ["adjustment_type", "min_adjustment_magnitude", "metric_aggregation_type", "estimated_instance_warmup"]
  }

  type "TargetTrackingScaling" {
    defined_by = "target_tracking_configuration"
    takes      = ["estimated_instance_warmup"]
  }

  type "PredictiveScaling" {
    defined_by = "predictive_scaling_configuration"
  }
}

policy "aws_appautoscaling_policy" {
  default_type = "StepScaling"

  # Only a forgotten type is added. Nothing is stripped.
  strips = false

  type "StepScaling" {
    defined_by = "step_scaling_policy_configuration"
  }

  type "TargetTrackingScaling" {
    defined_by = "target_tracking_scaling_policy_configuration"
  }

  type "PredictiveScaling" {
    defined_by = "predictive_scaling_policy_configuration"
  }
}
