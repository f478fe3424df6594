//! The tables of Tensile 4.44.0 (`a164ed70`) and of tensilelite in ROCm's `rocm-libraries` (`e9b41f7c`
//! for solutions, `644a318a` for problem types). Types matter: `0`, `0.0` and `false` print differently.

use std::sync::Arc;

use super::IniFormat::{self, BoundsCheck, Init, LogLevel, OneIfAboveOne, OneIfTrue, Plain};
use super::{DataType, IniLine, Table, Tables};
use crate::document::Document;

/// Each value, in YAML, with the names that have it as their default.
type Grouped = &'static [(&'static str, &'static str)];

/// The parameters of a tensilelite solution.
const SOLUTION: Grouped = &[
    (
        "0",
        "1LDSBuffer AdaptiveGemm AdaptiveGemmGSUA AdaptiveGemmNTAB DebugStreamK DirectToLds ExtraLatencyForLR \
         HalfPLR InterleaveAlpha LDSSegmentInterleave NonTemporalA NonTemporalB NonTemporalC NonTemporalD \
         NonTemporalE NonTemporalGate NonTemporalMXSA NonTemporalMXSB NonTemporalMetadata NonTemporalWS \
         NonVolatileA NonVolatileB NonVolatileC NonVolatileD NonVolatileE NonVolatileMXSA NonVolatileMXSB \
         NonVolatileMetadata NonVolatileWS NumElementsPerBatchStore PrefetchAcrossPersistent PrefetchGL2 \
         StaggerUMapping StoreRemapVectorWidth StoreSyncOpt StreamK StreamKAtomic StreamKFixupTreeReduction \
         StreamKForceDPOnly StreamKWorkStealing StreamKXCCMapping SwapGlobalReadOrder TDMInst TDMIterateMode \
         TDMPlusLdsBuf TemporalHintA TemporalHintB TemporalHintC TemporalHintD TemporalHintE TemporalHintMXSA \
         TemporalHintMXSB TemporalHintMetadata TemporalHintWS UnrollLoopSwapGlobalReadOrder \
         UseInstOffsetForGRO UsePLRPack WaveSeparateGlobalReadA WaveSeparateGlobalReadB \
         WaveSeparateGlobalReadMetadata",
    ),
    (
        "-1",
        "AssertAIGreaterThanEqual AssertAILessThanEqual DepthU DtlPlusLdsBuf ExtraMiLatencyLeft \
         GlobalReadVectorWidthA GlobalReadVectorWidthB InitCIterWmma LdsBlockSizePerPadA LdsBlockSizePerPadB \
         LdsBlockSizePerPadMXSA LdsBlockSizePerPadMXSB LdsBlockSizePerPadMetadata LdsPadA LdsPadB LdsPadMXSA \
         LdsPadMXSB LdsPadMetadata LocalReadVectorWidth LocalReadVectorWidthA LocalReadVectorWidthB \
         LocalWritePerMfma MaxLDS MbskPrefetchMethod MinGRIncPerMfma NonTemporal NonVolatile \
         ScheduleGROverBarrier StoreVectorWidth TemporalHint TransposeLDS TransposeLDSMetadata \
         UseCustomMainLoopSchedule UseSgprForGRO VectorStore VectorWidthA VectorWidthB WavefrontSize \
         WorkGroupMappingXCCGroup",
    ),
    (
        "false",
        "ActivationAlt CompactLoopStore ConvertAfterDS DebugPersistentKernelLoopForever DirectToVgprA \
         DirectToVgprB DirectToVgprMXSA DirectToVgprMXSB DirectToVgprSparseMetadata ForceDisableShadowInit \
         GlobalSplitUCoalesced GlobalSplitUWorkGroupMappingRoundRobin GroupLoadStore LDSTrInst MIArchVgpr \
         NoReject SourceSwap StorePriorityOpt SuppressNoLoadLoop TDMLoadWaveSync TDMSplit TailloopInNll \
         Use64bShadowLimitMX UseDualFMAC UseSubtileImpl WaveSplitK WorkGroupReduction",
    ),
    (
        "1",
        "AssertFree0ElementMultiple AssertFree1ElementMultiple AssertSummationElementMultiple ClusterLocalRead \
         DirectToLdsMetadata GlobalSplitU InnerUnroll NumLoadsCoalescedA NumLoadsCoalescedB OptNoLoadLoop \
         PrefetchGlobalRead PrefetchLocalRead ScheduleGlobalRead ScheduleLocalWrite SwInstructionPrefetch \
         WorkGroupMappingXCC",
    ),
    (
        "true",
        "ActivationFuncCall ActivationFused BufferLoad BufferStore ExpandPointerSwap PreloadKernArgs \
         Use64bShadowLimit",
    ),
    ("Auto", "MXLoadInst MXScaleFormat"),
    ("[]", "MatrixInstruction SpaceFillingAlgo"),
    ("''", "CustomKernelName"),
    ("1.0", "GlobalReadPerMfma"),
    ("2", "MagicDivAlg"),
    ("256", "StaggerUStride"),
    ("3", "ScheduleIterAlg"),
    ("32", "StaggerU"),
    ("64", "MaxOccupancy"),
    ("8", "WorkGroupMapping"),
    ("Assembly", "KernelLanguage"),
    ("MultipleBuffer", "GlobalSplitUAlgorithm"),
    ("[1, 1]", "ClusterDim"),
    ("[16, 16, 1]", "WorkGroup"),
    ("[4, 4]", "ThreadTile"),
    ("[[1, 1], [1, 1]]", "SFCWGM"),
];

/// Keys that are derived from these have no default.
const TENSILELITE_PROBLEM_TYPE: Grouped = &[
    (
        "false",
        "Activation ActivationNoGuard AllowNoFreeDims Batched ComplexConjugateA ComplexConjugateB FusedGemmA2A \
         Gradient GroupedGemm HighPrecisionAccumulate OutputAmaxD ScaleZeroPointA \
         SilentHighPrecisionAccumulate StochasticRounding SwizzleTensorA SwizzleTensorB TileAwareSelection \
         TransposeA UseE UseGateResidual UseInitialStridesAB UseInitialStridesCD UseScaleCD isMixMode",
    ),
    (
        "0",
        "ComputeDataType DataType DataTypeA DataTypeAmaxD DataTypeB DataTypeE DestDataType F32XdlMathOp \
         MXBlockA MXBlockB MacDataTypeA MacDataTypeB MetadataLayout ScaleBlockSizeA Sparse UseBias \
         UseScaleAlphaVec",
    ),
    (
        "[]",
        "MirrorDimsA MirrorDimsB MirrorDimsMXSA MirrorDimsMXSB MirrorDimsMetadata SetConstStrideA \
         SetConstStrideB SetConstStrideBias SetConstStrideGate",
    ),
    ("true", "StridedBatched SupportUserArgs TransposeB UseBeta"),
    ("E8", "DataTypeMXSA DataTypeMXSB"),
    ("''", "UseScaleAB"),
    ("2", "NumIndicesC"),
    ("4", "NumIndicesLD"),
    ("D", "BiasSrc"),
    ("GEMM", "OperationType"),
    ("Signed", "Int4EncodingA"),
    ("[0, 2]", "IndexAssignmentsA"),
    ("[1, 2]", "IndexAssignmentsB"),
    ("[3, 4, 5, 6]", "IndexAssignmentsLD"),
];

/// A GEMM's index lists are derived, whatever it gives for them.
const TENSILE_PROBLEM_TYPE: Grouped = &[
    (
        "false",
        "AllowNoFreeDims Batched ComplexConjugateA ComplexConjugateB Fp16AltImpl Fp16AltImplRound \
         Fp8NoPackUpConversion HighPrecisionAccumulate SilentHighPrecisionAccumulate StochasticRounding \
         TileAwareSelection TransposeA UseInitialStridesAB UseInitialStridesCD",
    ),
    ("[]", "ConvolutionConfig MirrorDimsA MirrorDimsB SetConstStrideA SetConstStrideB ZeroPadA ZeroPadB"),
    ("0", "ComputeDataType DataType DestDataType F32XdlMathOp"),
    ("true", "Fp32toFp8SWClip StridedBatched TransposeB UseBeta"),
    ("2", "NumIndicesC"),
    ("4", "NumIndicesLD"),
    ("GEMM", "OperationType"),
    ("[0, 2]", "IndexAssignmentsA"),
    ("[1, 2]", "IndexAssignmentsB"),
    ("[3, 4, 5, 6]", "IndexAssignmentsLD"),
];

/// The globals that have no line of their own in [`INI_LINES`].
const GLOBALS: Grouped = &[
    ("3", "DataInitTypeAB"),
    ("DeviceEfficiency", "PerformanceMetric"),
    ("false", "SortProblems"),
    ("msgpack", "LibraryFormat"),
];

/// The end of the client's file: each key, the global behind it, its default and its format.
const INI_LINES: &[(&str, &str, &str, IniFormat)] = &[
    ("device-idx", "Device", "0", Plain),
    ("init-a", "DataInitTypeA", "-1", Init),
    ("init-b", "DataInitTypeB", "-1", Init),
    ("init-c", "DataInitTypeC", "3", Init),
    ("init-d", "DataInitTypeD", "0", Init),
    ("init-alpha", "DataInitTypeAlpha", "2", Init),
    ("init-beta", "DataInitTypeBeta", "2", Init),
    ("c-equal-d", "CEqualD", "false", Plain),
    ("offset-a", "BufferOffsetA", "0", Plain),
    ("offset-b", "BufferOffsetB", "0", Plain),
    ("offset-c", "BufferOffsetC", "0", Plain),
    ("offset-d", "BufferOffsetD", "0", Plain),
    ("print-tensor-a", "PrintTensorA", "0", OneIfTrue),
    ("print-tensor-b", "PrintTensorB", "0", OneIfTrue),
    ("print-tensor-c", "PrintTensorC", "0", OneIfTrue),
    ("print-tensor-d", "PrintTensorD", "0", OneIfTrue),
    ("print-tensor-ref", "PrintTensorRef", "0", OneIfTrue),
    ("dump-tensors", "DumpTensors", "false", OneIfTrue),
    ("exit-on-error", "ExitOnFails", "1", OneIfAboveOne),
    ("bounds-check", "BoundsCheck", "0", BoundsCheck),
    ("print-valids", "ValidationPrintValids", "false", Plain),
    ("print-max", "ValidationMaxToPrint", "4", Plain),
    ("num-elements-to-validate", "NumElementsToValidate", "128", Plain),
    ("num-benchmarks", "NumBenchmarks", "1", Plain),
    ("num-warmups", "NumWarmups", "0", Plain),
    ("num-enqueues-per-sync", "EnqueuesPerSync", "1", Plain),
    ("num-syncs-per-benchmark", "SyncsPerBenchmark", "1", Plain),
    ("use-gpu-timer", "KernelTime", "false", Plain),
    ("hardware-monitor", "HardwareMonitor", "true", Plain),
    ("flush-count", "FlushCount", "1", Plain),
    ("flush-memory-size", "FlushMemorySize", "0", Plain),
    ("sleep-percent", "SleepPercent", "300", Plain),
    ("perf-l2-read-hits", "PerfModelL2ReadHits", "0.0", Plain),
    ("perf-l2-write-hits", "PerfModelL2WriteHits", "0.15", Plain),
    ("perf-l2-read-bw-mul", "PerfModelL2ReadBwMul", "2", Plain),
    ("perf-read-efficiency", "PerfModelReadEfficiency", "0.85", Plain),
    ("csv-export-extra-cols", "CSVExportWinner", "false", Plain),
    ("csv-merge-same-problems", "CSVMergeSameProblemID", "false", Plain),
    ("log-level", "ClientLogLevel", "3", LogLevel),
    ("max-workspace-size", "MaxWorkspaceSize", "33554432", Plain),
    ("granularity-threshold", "GranularityThreshold", "0.0", Plain),
    ("pristine-on-gpu", "PristineOnGPU", "true", Plain),
    ("library-update-file", "LibraryUpdateFile", "''", Plain),
    ("library-update-comment", "LibraryUpdateComment", "false", Plain),
];

const INIT_NAMES: &str = "Zero One Two Random NaN Inf BadInput BadOutput SerialIdx SerialDim0 SerialDim1 \
                          Identity TrigSin TrigCos TrigAbsSin TrigAbsCos RandomNarrow NegOne Max DenormMin \
                          DenormMax";
const LOG_LEVEL_NAMES: &str = "Error Terse Verbose Debug";
const BOUNDS_CHECK_NAMES: &str = "Disable NaN GuardPageFront GuardPageBack GuardPageAll";

/// In the order of their numbers: the letter, the client's name, and other spellings.
const DATA_TYPES: &[(&str, &str, &str)] = &[
    ("S", "Float", "single tensileDataTypeFloat"),
    ("D", "Double", "tensileDataTypeDouble"),
    ("C", "ComplexFloat", "complexSingle tensileDataTypeComplexFloat"),
    ("Z", "ComplexDouble", "tensileDataTypeComplexDouble"),
    ("H", "Half", "tensileDataTypeHalf"),
    ("4xi8", "Int8x4", "tensileDataTypeInt8x4"),
    ("I", "Int32", "tensileDataTypeInt32"),
    ("B", "BFloat16", "tensileDataTypeBFloat16"),
    ("I8", "Int8", "tensileDataTypeInt8"),
    ("X", "XFloat32", "tensileDataTypeXFloat32"),
    ("F8", "Float8", "tensileDataTypeF8"),
    ("B8", "BFloat8", "tensileDataTypeB8"),
    ("F8B8", "Float8BFloat8", "tensileDataTypeF8B8"),
    ("B8F8", "BFloat8Float8", "tensileDataTypeB8F8"),
];

/// Input, destination and compute type.
const GEMM_TYPES: &str = "4xi8/I/I B/B/S B/S/S B8/B8/S B8/H/S B8/S/S B8F8/B8/S B8F8/H/S B8F8/S/S C/C/C D/D/D \
                          F8/F8/S F8/H/S F8/S/S F8B8/B8/S F8B8/H/S F8B8/S/S H/H/H H/H/S H/S/S I8/I/I S/S/S \
                          Z/Z/Z";

pub(super) fn tables() -> Option<Tables> {
    let own_lines = INI_LINES.iter().map(|(_, global, default, _)| (*default, *global));
    let ini_line =
        |&(key, global, _, format): &(&str, &str, _, _)| IniLine { key: key.into(), global: global.into(), format };
    let data_type = |(&(letter, name, others), number): (&(&str, &str, &str), i64)| DataType {
        number,
        letter: letter.to_owned(),
        name: name.to_owned(),
        spellings: words(&format!("{letter} {name} {others}")),
    };
    Some(Tables {
        globals: table(&GLOBALS.iter().copied().chain(own_lines).collect::<Vec<_>>())?,
        tensile_problem_type: table(TENSILE_PROBLEM_TYPE)?,
        tensilelite_problem_type: table(TENSILELITE_PROBLEM_TYPE)?,
        solution: table(SOLUTION)?,
        has_custom_solution_table: false,
        ini_lines: INI_LINES.iter().map(ini_line).collect(),
        init_names: words(INIT_NAMES),
        log_level_names: words(LOG_LEVEL_NAMES),
        bounds_check_names: words(BOUNDS_CHECK_NAMES),
        data_types: DATA_TYPES.iter().zip(0..).map(data_type).collect(),
        gemm_types: GEMM_TYPES.split_whitespace().map(|types| words(&types.replace('/', " "))).collect(),
    })
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn table(groups: &[(&str, &str)]) -> Option<Table> {
    let values: Vec<&str> = groups.iter().map(|(value, _)| *value).collect();
    let document = Document::of_yaml(&format!("[{}]", values.join(", ")))?;
    let values = groups
        .iter()
        .zip(document.root().items())
        .flat_map(|((_, names), value)| names.split_whitespace().map(move |name| (name.to_owned(), value.number())));
    Some(Table { values: values.collect(), document: Arc::new(document) })
}
