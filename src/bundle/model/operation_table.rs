//! The keys of each node type, as the most lenient of hipDNN's converters reads them.
//!
//! Types that are new, or whose converters disagree, are left out, and so are ports that may be omitted.

use super::operations::Holds::{Choice, Flag, Number, Numbers, Port, Ports};
use super::operations::Need::{Nothing, NullOrValue, Value};
use super::operations::Row;

const IMPLEMENTATIONS: &[&str] = &["AUTO", "COMPOSITE", "UNIFIED"];
const CONVOLUTION_MODES: &[&str] = &["UNSET", "CONVOLUTION", "CROSS_CORRELATION"];
const ALIGNMENTS: &[&str] = &["TOP_LEFT", "BOTTOM_RIGHT"];
const ROUTINGS: &[&str] = &["none", "gather", "scatter"];
const PHASES: &[&str] = &["NOT_SET", "INFERENCE", "TRAINING"];
const PADDINGS: &[&str] = &["padding_not_set", "neg_inf_pad", "zero_pad"];
#[rustfmt::skip]
const POINTWISE_MODES: &[&str] = &[
    "unset", "abs", "add", "add_square", "binary_select", "ceil", "cmp_eq", "cmp_ge", "cmp_gt", "cmp_le", "cmp_lt",
    "cmp_neq", "div", "elu_bwd", "elu_fwd", "erf", "exp", "floor", "gelu_approx_tanh_bwd", "gelu_approx_tanh_fwd",
    "gelu_bwd", "gelu_fwd", "gen_index", "identity", "log", "logical_and", "logical_not", "logical_or", "max_op",
    "min_op", "mul", "neg", "reciprocal", "relu_bwd", "relu_fwd", "rsqrt", "sigmoid_bwd", "sigmoid_fwd", "sin",
    "softplus_bwd", "softplus_fwd", "sqrt", "sub", "swish_bwd", "swish_fwd", "tan", "tanh_bwd", "tanh_fwd",
];
const REDUCTIONS: &[&str] = &["not_set", "add", "mul", "min", "max", "amax", "avg", "norm1", "norm2", "mul_no_zeros"];
const RESAMPLINGS: &[&str] = &["not_set", "maxpool", "avgpool_exclude_padding", "avgpool_include_padding"];

/// Ports are named without their `_tensor_uid`.
#[rustfmt::skip]
pub(super) static TABLE: &[(&str, &[Row])] = &[
    ("BatchnormAttributes", &[
        ("inputs", Port, Value, "x scale bias epsilon"),
        ("inputs", Ports, Value, "peer_stats"),
        ("inputs", Port, NullOrValue, "prev_running_mean prev_running_variance momentum"),
        ("outputs", Port, Value, "y"),
        ("outputs", Port, NullOrValue, "mean inv_variance next_running_mean next_running_variance"),
    ]),
    ("BatchnormBackwardAttributes", &[
        ("inputs", Port, Value, "dy x scale"),
        ("inputs", Port, NullOrValue, "mean inv_variance"),
        ("inputs", Ports, Value, "peer_stats"),
        ("outputs", Port, Value, "dx dscale dbias"),
    ]),
    ("BatchnormInferenceAttributes", &[
        ("inputs", Port, Value, "x mean inv_variance scale bias"),
        ("outputs", Port, Value, "y"),
    ]),
    ("BatchnormInferenceAttributesVarianceExt", &[
        ("inputs", Port, Value, "x mean variance scale bias"),
        ("outputs", Port, Value, "y"),
    ]),
    ("BlockScaleDequantizeAttributes", &[
        ("inputs", Port, Value, "x scale"),
        ("outputs", Port, Value, "y"),
        ("", Flag, Nothing, "is_negative_scale"),
    ]),
    ("BlockScaleQuantizeAttributes", &[
        ("inputs", Port, Value, "x"),
        ("outputs", Port, Value, "y scale"),
        ("", Number, Nothing, "block_size axis"),
        ("", Flag, Nothing, "transpose"),
    ]),
    ("ConvolutionBwdAttributes", &[
        ("inputs", Port, Value, "dy w"),
        ("outputs", Port, Value, "dx"),
        ("parameters", Numbers, Value, "pre_padding post_padding stride dilation"),
        ("parameters", Choice(CONVOLUTION_MODES), Value, "conv_mode"),
    ]),
    ("ConvolutionFwdAttributes", &[
        ("inputs", Port, Value, "x w"),
        ("outputs", Port, Value, "y"),
        ("parameters", Numbers, Value, "pre_padding post_padding stride dilation"),
        ("parameters", Choice(CONVOLUTION_MODES), Value, "conv_mode"),
    ]),
    ("ConvolutionWrwAttributes", &[
        ("inputs", Port, Value, "x dy"),
        ("outputs", Port, Value, "dw"),
        ("parameters", Numbers, Value, "pre_padding post_padding stride dilation"),
        ("parameters", Choice(CONVOLUTION_MODES), Value, "conv_mode"),
    ]),
    ("LayernormAttributes", &[
        ("inputs", Port, Value, "x scale bias epsilon"),
        ("outputs", Port, Value, "y"),
        ("outputs", Port, NullOrValue, "mean inv_variance"),
        ("", Number, Nothing, "normalized_dim_count"),
    ]),
    ("MatmulAttributes", &[
        ("inputs", Port, Value, "a b"),
        ("outputs", Port, Value, "c"),
    ]),
    ("MoeGroupedMatmulAttributes", &[
        ("inputs", Port, Value, "token weight first_token_offset"),
        ("outputs", Port, Value, "output"),
        ("", Choice(ROUTINGS), Value, "mode"),
        ("", Number, Value, "top_k"),
    ]),
    ("MoeGroupedMatmulBwdAttributes", &[
        ("inputs", Port, Value, "doutput token first_token_offset"),
        ("outputs", Port, Value, "dweight"),
    ]),
    ("PointwiseAttributes", &[
        ("inputs", Choice(POINTWISE_MODES), Value, "operation"),
        ("inputs", Number, NullOrValue, "relu_lower_clip relu_upper_clip relu_lower_clip_slope swish_beta elu_alpha \
                  softplus_beta axis_tensor_uid"),
        ("inputs", Port, Value, "in_0"),
        ("inputs", Port, NullOrValue, "in_1 in_2"),
        ("outputs", Port, Value, "out_0"),
    ]),
    ("RMSNormAttributes", &[
        ("inputs", Port, Value, "x scale epsilon"),
        ("outputs", Port, Value, "y"),
        ("", Choice(PHASES), Nothing, "forward_phase"),
    ]),
    ("RMSNormBackwardAttributes", &[
        ("inputs", Port, Value, "dy x scale"),
        ("outputs", Port, Value, "dx dscale"),
    ]),
    ("ReductionAttributes", &[
        ("", Choice(REDUCTIONS), Value, "mode"),
        ("", Port, Value, "in out"),
        ("", Flag, Nothing, "is_deterministic"),
    ]),
    ("ResampleBwdAttributes", &[
        ("", Port, Value, "dy dx"),
        ("", Numbers, Value, "pre_padding post_padding stride window"),
        ("", Choice(RESAMPLINGS), Value, "resample_mode"),
        ("", Choice(PADDINGS), Value, "padding_mode"),
    ]),
    ("ResampleFwdAttributes", &[
        ("", Port, Value, "x y"),
        ("", Numbers, Value, "pre_padding post_padding stride window"),
        ("", Choice(RESAMPLINGS), Value, "resample_mode"),
        ("", Choice(PADDINGS), Value, "padding_mode"),
        ("", Flag, Nothing, "generate_index"),
    ]),
    ("SdpaAttributes", &[
        ("inputs", Port, Value, "q k v"),
        ("inputs", Port, NullOrValue, "attn_mask scale seq_len_q seq_len_kv seed offset dropout_mask dropout_scale \
                  page_table_k page_table_v block_mask sink_token descale_q descale_k descale_v \
                  descale_s scale_s scale_o"),
        ("outputs", Port, Value, "o"),
        ("outputs", Port, NullOrValue, "stats max sum_exp rng_dump amax_s amax_o"),
        ("attributes", Flag, Value, "alibi_mask padding_mask causal_mask causal_mask_bottom_right"),
        ("attributes", Number, NullOrValue, "dropout_probability attn_scale_value left_bound right_bound max_seq_len_kv"),
        ("attributes", Choice(ALIGNMENTS), Value, "diagonal_alignment"),
        ("attributes", Flag, NullOrValue, "generate_stats"),
        ("attributes", Choice(IMPLEMENTATIONS), Value, "implementation"),
    ]),
    ("SdpaBackwardAttributes", &[
        ("inputs", Port, Value, "q k v o do stats"),
        ("inputs", Port, NullOrValue, "attn_mask scale seq_len_q seq_len_kv seed offset dropout_mask dropout_scale \
                  dropout_scale_inv"),
        ("outputs", Port, Value, "dq dk dv"),
        ("outputs", Port, NullOrValue, "dbias"),
        ("parameters", Flag, Value, "alibi_mask padding_mask causal_mask causal_mask_bottom_right"),
        ("parameters", Number, NullOrValue, "dropout_probability attn_scale_value left_bound right_bound"),
        ("parameters", Choice(ALIGNMENTS), Value, "diagonal_alignment"),
        ("parameters", Flag, Nothing, "is_deterministic_algorithm"),
        ("parameters", Number, Nothing, "max_total_seq_len_q max_total_seq_len_kv"),
    ]),
];
